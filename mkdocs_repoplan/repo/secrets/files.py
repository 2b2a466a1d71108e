"""Recognises the files that exist to hold secrets. They are never read."""

import re

_SECRET_FILE = re.compile(
    r"""(?:
        \.env(?:rc|[._-].*)? | .*\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|tfvars|tfstate|ovpn)
      | .*\.tf(?:state\.backup|vars\.json) | id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?
      | \.(?:npmrc|pypirc|pgpass|htpasswd|git-credentials|dockercfg|s3cfg|dev\.vars|vault[-_]pass\w*)
      | \.?(?:secrets?|credentials?)(?:(?:[._-][\w-]+)?\.(?:json|ya?ml|toml|ini|cfg|conf|properties|xml))?
      | (?:client_secret|service[-_]?account).*\.json | kubeconfig | [._]netrc
    )""",
    re.IGNORECASE | re.VERBOSE,
)


def is_secret_file(path: str) -> bool:
    """Say whether a path is of a kind that exists to hold secrets. Code about secrets is not."""
    name = path.rpartition("/")[2]
    return bool(_SECRET_FILE.fullmatch(name)) or path.endswith((".kube/config", ".docker/config.json"))
