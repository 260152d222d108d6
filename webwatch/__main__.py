"""`python -m webwatch`."""

from webwatch.cli import main

main(prog_name="webwatch")
