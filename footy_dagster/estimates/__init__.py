"""How much of what players and teams do under pressure is real."""
