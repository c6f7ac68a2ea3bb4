"""The billing desk."""
