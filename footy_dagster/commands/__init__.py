"""One module for each group of commands. Heavy imports wait inside the commands, so that they start fast."""
