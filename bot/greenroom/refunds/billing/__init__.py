"""Looking up customers and making refunds, in Stripe."""
