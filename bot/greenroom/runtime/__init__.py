"""The worker, the scheduler and the service that runs them."""
