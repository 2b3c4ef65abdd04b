"""What serves many visitors: the queue, the routes and the loading of models."""
