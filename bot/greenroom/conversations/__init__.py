"""What later mail does to a case, who is who on it, and which question its card asks."""
