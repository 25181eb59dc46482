"""Copies of the shipped animals and their controls, for the user to edit."""

import shutil
from pathlib import Path

from fossilfea.gait.animal.read import SHIPPED


def write(folder: Path) -> None:
    for file in (*SHIPPED.glob("*.toml"), *SHIPPED.glob("*.json")):
        shutil.copyfile(file, folder / file.name)
