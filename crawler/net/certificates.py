"""Completes a chain whose server forgets to send an intermediate certificate, as browsers do."""

from collections.abc import Awaitable, Callable, Sequence

from cryptography import x509
from cryptography.hazmat.primitives.serialization import pkcs7
from cryptography.x509.oid import AuthorityInformationAccessOID
from OpenSSL import crypto

from crawler.net.errors import FetchError

_MOST_MISSING = 3


async def complete_chain(
    sent: Sequence[bytes], download: Callable[[str], Awaitable[bytes]], file: str | None, folder: str | None
) -> bytes | None:
    """The issuers of the first of the `sent` certificates, in PEM, if they lead to an authority in `file` or `folder`.

    What is downloaded is never trusted for its own sake: it only links the server to an authority.
    """
    try:
        store = crypto.X509Store()
        store.load_locations(file, folder)
        chain = [x509.load_pem_x509_certificate(pem) for pem in sent]
        for _ in range(_MOST_MISSING):
            if not (url := _issuer_url(chain)):
                break
            chain += _read(await download(url))
            if issuers := _verified_issuers(chain, store):
                return issuers
    except (FetchError, ValueError, crypto.Error, x509.ExtensionNotFound, x509.InvalidVersion):
        pass
    return None


def _issuer_url(chain: list[x509.Certificate]) -> str | None:
    """Where the first issuer that the chain lacks is published."""
    by_subject = {certificate.subject: certificate for certificate in chain[1:]}
    last = next(iter(chain), None)
    while last and last.issuer in by_subject:
        last = by_subject.pop(last.issuer)
    for access in last.extensions.get_extension_for_class(x509.AuthorityInformationAccess).value if last else ():
        place = str(access.access_location.value)
        if access.access_method == AuthorityInformationAccessOID.CA_ISSUERS and place.startswith("http"):
            return place
    return None


def _read(body: bytes) -> list[x509.Certificate]:
    """RFC 5280 allows one certificate in DER, or several in PKCS #7. Some authorities serve PEM."""
    if b"-----BEGIN CERTIFICATE-----" in body:
        return x509.load_pem_x509_certificates(body)
    try:
        return [x509.load_der_x509_certificate(body)]
    except ValueError:
        return pkcs7.load_der_pkcs7_certificates(body)


def _verified_issuers(chain: list[x509.Certificate], store: crypto.X509Store) -> bytes | None:
    leaf, *others = map(crypto.X509.from_cryptography, chain)
    try:
        verified = crypto.X509StoreContext(store, leaf, others).get_verified_chain()
    except crypto.X509StoreContextError:
        return None
    return b"".join(crypto.dump_certificate(crypto.FILETYPE_PEM, issuer) for issuer in verified[1:])
