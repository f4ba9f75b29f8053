"""The workbench: a local server and a page on which a person corrects what bluejay guesses."""
