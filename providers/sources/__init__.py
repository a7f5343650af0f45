"""One module for each source of offers. Only the gateway calls them."""
