"""Builds the egg that `scrapyd-deploy` uploads, which alone carries the configuration. See pyproject.toml."""

from contextlib import suppress
from pathlib import Path

from setuptools import setup
from setuptools.command.bdist_egg import bdist_egg


class EggWithConfiguration(bdist_egg):
    def run(self) -> None:
        from webwatch.model.base import WebwatchError

        try:
            text = configuration()
        except WebwatchError as error:
            refusal = f"The egg was not built.\n{error}\n"
            with suppress(OSError):  # scrapyd-deploy discards this script's output unless it is given --debug
                Path("/dev/tty").write_text(refusal, "utf-8")
            raise SystemExit(refusal) from None
        Path(self.bdist_dir).mkdir(parents=True, exist_ok=True)
        Path(self.bdist_dir, "webwatch.toml").write_text(text, "utf-8")
        super().run()


def configuration() -> str:
    """The checked configuration, without its comments, where an old password may linger."""
    import tomlkit

    from webwatch.config.credentials import literal_credentials, passwords
    from webwatch.config.load import ConfigError, load, location, read, tables

    if problems := literal_credentials(load()):
        raise ConfigError.at(location(), problems)
    for file in [Path("webwatch/settings.py"), *Path("webwatch/spiders").rglob("*.py")]:
        if passwords(read(file)):
            raise ConfigError(f"{file}: an address holds a password; read it from the environment instead")
    return tomlkit.dumps(tables(read(location()), location()))


setup(cmdclass={"bdist_egg": EggWithConfiguration}, zip_safe=True)
