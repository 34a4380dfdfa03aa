"""The table's own TLS certificate. It is kept, so that a phone's browser warns of it only once."""

import ssl
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from companion.storage import folder

CERTIFICATE_FILE = "certificate.pem"
NAME = "Bomb Companion"
VALID, RENEWED = timedelta(days=390), timedelta(days=2)  # Apple refuses one that is valid for much longer


def _made() -> bytes:
    """With its key."""
    from cryptography import x509  # only now, since most tables have no use for its megabytes
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, NAME)])
    began = datetime.now(UTC) - RENEWED
    builder = x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), began, began + VALID)
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
    builder = builder.add_extension(x509.ExtendedKeyUsage([x509.oid.ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return private + builder.sign(key, hashes.SHA256()).public_bytes(pem)


def _is_good(path: Path) -> bool:
    from cryptography import x509

    with suppress(OSError, ValueError):
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path)
        return x509.load_pem_x509_certificate(path.read_bytes()).not_valid_after_utc > datetime.now(UTC) + RENEWED
    return False


def own(data: Path) -> Path:
    path = data / CERTIFICATE_FILE
    if not _is_good(path):
        with folder.new_file(path, replacing=True) as file:
            file.write(_made())
    return path
