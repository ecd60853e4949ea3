//! Trusts what the system trusts, and a server whose own certificate is in the trust store or in `SSL_CERT_FILE`.
//!
//! `openssl req -x509` marks a certificate as an authority's, and rustls takes no such certificate for a server's.

use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};

#[derive(Debug)]
struct Verifier {
    system: rustls_platform_verifier::Verifier,
    crypto: Arc<CryptoProvider>,
}

pub(super) fn config(crypto: Arc<CryptoProvider>) -> Result<ClientConfig, Error> {
    let verifier =
        Verifier { system: rustls_platform_verifier::Verifier::new(crypto.clone())?, crypto: crypto.clone() };
    let builder = ClientConfig::builder_with_provider(crypto).with_safe_default_protocol_versions()?;
    let mut config = builder.dangerous().with_custom_certificate_verifier(Arc::new(verifier)).with_no_client_auth();
    config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
    Ok(config)
}

impl Verifier {
    /// It still has to be in date, and to name the server.
    fn verify_by_itself(
        &self,
        certificate: &CertificateDer<'_>,
        name: &ServerName<'_>,
        now: UnixTime,
    ) -> Result<(), Error> {
        let (parsed, mut itself) = (ParsedCertificate::try_from(certificate)?, RootCertStore::empty());
        itself.add(certificate.clone())?;
        let algorithms = self.crypto.signature_verification_algorithms.all;
        match verify_server_cert_signed_by_trust_anchor(&parsed, &itself, &[], now, algorithms) {
            Ok(()) => {}
            // webpki has checked the dates before it finds this.
            Err(Error::InvalidCertificate(CertificateError::Other(other)))
                if other.0.downcast_ref() == Some(&webpki::Error::CaUsedAsEndEntity) => {}
            Err(error) => return Err(error),
        }
        verify_server_name(&parsed, name)
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        match self.system.verify_server_cert(certificate, intermediates, name, ocsp_response, now) {
            Err(_) if rustls_native_certs::load_native_certs().certs.contains(certificate) => {
                self.verify_by_itself(certificate, name, now).map(|()| ServerCertVerified::assertion())
            }
            verdict => verdict,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.system.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.system.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.system.supported_verify_schemes()
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use rustls::pki_types::pem::PemObject;

    use super::*;

    #[test]
    fn a_servers_own_certificate_has_to_be_trusted_in_date_and_for_its_name() {
        // From `openssl req -x509`, for localhost, and valid for 30 days from `made`.
        let certificate =
            CertificateDer::from_pem_slice(include_bytes!("../../../../tests/fixtures/self-signed.pem")).unwrap();
        let made = Duration::from_secs(1_798_842_535);
        #[expect(deprecated, reason = "it is the one in use")]
        let crypto = Arc::new(rustls::crypto::ring::default_provider());
        let verifier = Verifier { system: rustls_platform_verifier::Verifier::new(crypto.clone()).unwrap(), crypto };
        let day = |number: u64| UnixTime::since_unix_epoch(made + Duration::from_hours(24 * number));
        let name = |name| ServerName::try_from(name).unwrap();

        assert!(verifier.verify_by_itself(&certificate, &name("localhost"), day(1)).is_ok());
        assert!(verifier.verify_by_itself(&certificate, &name("localhost"), day(31)).is_err());
        assert!(verifier.verify_by_itself(&certificate, &name("example.org"), day(1)).is_err());
        assert!(verifier.verify_server_cert(&certificate, &[], &name("localhost"), &[], day(1)).is_err());
    }
}
