"""What each place on the pitch is worth to the team with the ball."""
