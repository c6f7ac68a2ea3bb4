"""What is counted and learnt from past cases."""
