from upgradegate._commands.main import main

main(prog_name="upgradegate")
