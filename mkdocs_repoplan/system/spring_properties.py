"""Reads the properties that a Spring Boot or Quarkus application has when no profile is active."""

import re

from mkdocs_repoplan.repo.model import Inventory, Role
from mkdocs_repoplan.system.settings.property_files import profile_of, property_documents, property_key

_FILE = re.compile(r"(?:^|/)(?:application|bootstrap)\.(?:properties|ya?ml)$")


def default_properties(inventory: Inventory) -> dict[str, dict[str, str]]:
    """Return the properties of each file by `property_key`. A file replaces the values of earlier ones."""
    paths = [path for path in inventory.files if _FILE.search(path) and "src/test/" not in path]
    found: dict[str, dict[str, str]] = {}
    for path in sorted(paths, key=lambda each: ("/config/" in each, each.endswith(".properties"), each)):
        if inventory.files[path].role in (Role.TEST, Role.EXAMPLE):
            continue
        try:
            documents = property_documents(inventory, path, ".")
        except ValueError:
            continue  # The finder of settings reports it.
        unlimited = (each for each in documents if not profile_of(each))
        found[path] = {property_key(key): value for document in unlimited for key, value, _ in document}
    return found
