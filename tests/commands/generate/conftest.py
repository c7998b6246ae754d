from tests.commands.test.conftest import folder, run

__all__ = ["folder", "run"]
