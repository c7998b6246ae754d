from upgradegate._cli.main import main

main(prog_name="upgradegate")
