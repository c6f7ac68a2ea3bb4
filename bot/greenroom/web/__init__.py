"""The HTTP side: a health check, the API, and the route on which Slack can call."""
