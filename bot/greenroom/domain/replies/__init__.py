"""What a reply says and commits to, and whether it may leave."""
