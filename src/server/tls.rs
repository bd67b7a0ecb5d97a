//! The TLS handshake, and who may ask for a review.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use arc_swap::ArcSwap;
use rustls::ServerConfig;
use rustls::server::WebPkiClientVerifier;
use tokio::io::BufReader;
use tokio::net::TcpStream;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::server::TlsStream;

use super::Error;
use crate::certs::{self, Identity};

/// rustls reads 4 KiB at a time, which would take several system calls for each review.
const SOCKET_BUFFER: usize = 16 << 10;

/// The clients that may ask for reviews.
#[derive(Clone)]
pub struct Clients {
    pub ca_file: PathBuf,
    /// Common names. Empty admits every certificate that the authority signed.
    pub names: Vec<String>,
}

/// Marks the requests of a client that may only probe.
#[derive(Clone, Copy)]
pub struct UnauthenticatedClient;

pub struct Tls {
    identity: Arc<Identity>,
    clients: Option<Clients>,
    config: ArcSwap<ServerConfig>,
}

impl Tls {
    pub fn new(identity: Arc<Identity>, clients: Option<Clients>) -> Result<Self, Error> {
        let config = ArcSwap::from_pointee(configure(&identity, clients.as_ref())?);
        Ok(Self { identity, clients, config })
    }

    pub fn reload_client_ca(&self) -> Result<(), Error> {
        self.config.store(Arc::new(configure(&self.identity, self.clients.as_ref())?));
        Ok(())
    }

    pub async fn accept(
        &self,
        socket: TcpStream,
    ) -> io::Result<(TlsStream<BufReader<TcpStream>>, Option<UnauthenticatedClient>)> {
        let socket = BufReader::with_capacity(SOCKET_BUFFER, socket);
        let stream = TlsAcceptor::from(self.config.load_full()).accept(socket).await?;
        let known = self.clients.as_ref().is_none_or(|clients| {
            stream.get_ref().1.peer_certificates().and_then(<[_]>::first).is_some_and(|verified| {
                clients.names.is_empty()
                    || certs::common_name(verified).is_some_and(|name| clients.names.contains(&name))
            })
        });
        Ok((stream, (!known).then_some(UnauthenticatedClient)))
    }
}

/// Why a handshake failed, with the way out where rustls gives only the name of an error.
pub fn describe_failure(error: &io::Error) -> String {
    let cause = error.to_string();
    if !cause.contains("UnsupportedCertVersion") {
        return cause;
    }
    "the client's certificate is X.509 version 1, which cannot be verified. Issue it again with an extension, such as \
     extendedKeyUsage=clientAuth, which makes it version 3"
        .to_owned()
}

fn configure(identity: &Arc<Identity>, clients: Option<&Clients>) -> Result<ServerConfig, Error> {
    let provider = Arc::new(certs::provider());
    let verifier = match clients {
        // A kubelet's probe has no certificate, so the handshake allows that and the review routes do not.
        Some(clients) => WebPkiClientVerifier::builder_with_provider(
            Arc::new(certs::load_roots(&clients.ca_file)?),
            provider.clone(),
        )
        .allow_unauthenticated()
        .build()
        .map_err(|cause| Error::Tls(cause.to_string()))?,
        None => WebPkiClientVerifier::no_client_auth(),
    };
    let mut config = ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .map_err(|cause| Error::Tls(cause.to_string()))?
        .with_client_cert_verifier(verifier)
        .with_cert_resolver(identity.clone());
    config.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
    Ok(config)
}
