from senta.cli import run

run()
