"""The start of the `upgradegate` process."""

import gc


def run() -> None:
    # Imports make no garbage, and looking for it would take a thirtieth of a short run.
    gc.disable()
    from upgradegate._commands.main import main

    gc.freeze()
    gc.enable()
    main(prog_name="upgradegate")


if __name__ == "__main__":
    run()
