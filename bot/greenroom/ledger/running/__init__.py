"""The rows that keep the service going: tasks, switches, posts and the trail of what it did."""
