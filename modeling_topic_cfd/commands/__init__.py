"""One module for each command. It takes the command's options, does the work, and gives the result."""
