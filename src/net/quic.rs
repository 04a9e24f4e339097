//! Lines over QUIC: one stream, on which each message follows its length. Each end has a thread for it.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result};
use quinn::congestion::BbrConfig;
use quinn::crypto::rustls::QuicClientConfig;
use quinn::rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use quinn::rustls::crypto::{self, CryptoProvider};
use quinn::rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use quinn::rustls::{self, DigitallySignedStruct, SignatureScheme};
use quinn::{
    ClientConfig, Connection, Endpoint, Incoming, RecvStream, SendStream, ServerConfig, TransportConfig,
};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::oneshot;
use tokio::task::JoinSet;
use tokio::time::timeout;

use crate::invite::{Fingerprint, fingerprint};
use crate::line::LineFault;
use crate::wire::{MAX_TO_GUEST, MAX_TO_HOST};
use crate::{Bell, Door, Invite, Keys, MessageLine};

pub const USUAL_PORT: u16 = 19850;
/// A connection that has been silent for this long is lost.
const SILENCE: Duration = Duration::from_secs(10);
/// For the last messages to arrive, once a line's owner has let go of it.
const LINGER: Duration = Duration::from_secs(5);
/// Both seats, and those who have yet to show an invite.
const MAX_CONNECTIONS: usize = 16;

/// Dropping it stops listening, and waits for the lines that have been let go of to close.
pub struct Listener {
    address: SocketAddr,
    stop: Option<oneshot::Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

impl Listener {
    pub fn open(address: SocketAddr, keys: &Keys, door: Door) -> Result<Listener> {
        let certificate = CertificateDer::from(keys.certificate.clone());
        let key = PrivatePkcs8KeyDer::from(keys.private_key.clone());
        let mut config = ServerConfig::with_single_cert(vec![certificate], key.into())?;
        config.transport_config(transport(1)).max_incoming(MAX_CONNECTIONS);
        let runtime = runtime()?;
        let endpoint = runtime.block_on(async { Endpoint::server(config, address) });
        let endpoint = endpoint.with_context(|| format!("cannot listen on {address}"))?;
        let (address, (stop, stopped)) = (endpoint.local_addr()?, oneshot::channel());
        let thread = thread::spawn(move || runtime.block_on(listen(endpoint, door, stopped)));
        Ok(Listener { address, stop: Some(stop), thread: Some(thread) })
    }

    pub fn port(&self) -> u16 {
        self.address.port()
    }

    /// For an invite: the `given` name or address, or else this machine's own. The port is added if it lacks one.
    pub fn public_address(&self, given: Option<&str>) -> String {
        let with_port = |ip: IpAddr| SocketAddr::new(ip, self.port()).to_string();
        match given.map(str::trim).filter(|given| !given.is_empty()) {
            Some(given) => match given.trim_matches(['[', ']']).parse() {
                Ok(ip) => with_port(ip),
                Err(_) if given.contains(':') => given.to_owned(),
                Err(_) => format!("{given}:{}", self.port()),
            },
            None if self.address.ip().is_unspecified() => {
                let interfaces = if_addrs::get_if_addrs().unwrap_or_default().into_iter();
                let outward = interfaces.filter(|it| !it.is_loopback() && !it.is_link_local());
                let own = outward.map(|it| it.ip()).find(|ip| ip.is_ipv4() == self.address.is_ipv4());
                with_port(own.unwrap_or(Ipv4Addr::LOCALHOST.into()))
            }
            None => self.address.to_string(),
        }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.stop = None;
        self.thread.take().map(JoinHandle::join);
    }
}

async fn listen(endpoint: Endpoint, door: Door, mut stopped: oneshot::Receiver<()>) {
    let mut calls = JoinSet::new();
    loop {
        tokio::select! {
            _ = &mut stopped => break,
            Some(_) = calls.join_next() => {}
            Some(incoming) = endpoint.accept() => {
                if !incoming.remote_address_validated() {
                    // A forged sender gets no further than this.
                    _ = incoming.retry();
                } else if calls.len() >= MAX_CONNECTIONS {
                    incoming.refuse();
                } else {
                    calls.spawn(answer(incoming, door.clone()));
                }
            }
        }
    }
    _ = timeout(LINGER, calls.join_all()).await;
    endpoint.close(0u8.into(), b"");
    _ = timeout(Duration::from_secs(1), endpoint.wait_idle()).await;
}

async fn answer(incoming: Incoming, door: Door) {
    let accept = async {
        let connection = incoming.await.ok()?;
        Some((connection.accept_bi().await.ok()?, connection))
    };
    if let Ok(Some((streams, connection))) = timeout(SILENCE, accept).await {
        let [own, far] = MessageLine::to_network(door.bell());
        door.knock(own);
        carry(far, &connection, streams, MAX_TO_HOST).await;
    }
}

/// Returns at once. A failure shows as the line's fault. `received` counts the bytes of every datagram, and is up to
/// date when the thread has ended.
pub fn dial(invite: &Invite, bell: Bell, received: Arc<AtomicU64>) -> (MessageLine, JoinHandle<()>) {
    let ([own, far], invite) = (MessageLine::to_network(bell), invite.clone());
    let thread = thread::spawn(move || {
        let Ok(runtime) = runtime() else { return };
        runtime.block_on(async {
            let pin = Arc::new(PinnedCertificate::new(invite.fingerprint));
            match connect(&invite.address, pin.clone()).await {
                Ok((endpoint, connection, streams)) => {
                    carry(far, &connection, streams, MAX_TO_GUEST).await;
                    received.fetch_add(connection.stats().udp_rx.bytes, Ordering::Relaxed);
                    _ = timeout(Duration::from_secs(1), endpoint.wait_idle()).await;
                }
                Err(_) if pin.mismatched.load(Ordering::Relaxed) => {
                    _ = far.fault.set(LineFault::Stranger(invite.address))
                }
                Err(_) => _ = far.fault.set(LineFault::NoAnswer(invite.address)),
            }
        });
    });
    (own, thread)
}

async fn connect(
    address: &str,
    pin: Arc<PinnedCertificate>,
) -> Result<(Endpoint, Connection, (SendStream, RecvStream))> {
    // A host listens on IPv4 unless it is told otherwise.
    let address = address.to_socket_addrs()?.min_by_key(SocketAddr::is_ipv6).context("no such name")?;
    let own: IpAddr = match address.ip() {
        ip if ip.is_loopback() => ip,
        IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
        IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
    };
    let tls = rustls::ClientConfig::builder_with_provider(pin.provider.clone())
        .with_protocol_versions(&[&rustls::version::TLS13])?
        .dangerous()
        .with_custom_certificate_verifier(pin)
        .with_no_client_auth();
    let mut config = ClientConfig::new(Arc::new(QuicClientConfig::try_from(tls)?));
    config.transport_config(transport(0));
    let endpoint = Endpoint::client((own, 0).into())?;
    let connection = timeout(SILENCE, endpoint.connect_with(config, address, "defilade")?).await??;
    let streams = timeout(SILENCE, connection.open_bi()).await??;
    Ok((endpoint, connection, streams))
}

/// Passes messages both ways until the line or the connection closes.
async fn carry(line: MessageLine, connection: &Connection, streams: (SendStream, RecvStream), most: usize) {
    let (MessageLine { sender, mut receiver, fault, far_bell }, (mut out, mut incoming)) = (line, streams);
    let read = async {
        loop {
            let mut length = [0; 4];
            incoming.read_exact(&mut length).await.ok()?;
            let length = u32::from_le_bytes(length) as usize;
            if length > most {
                _ = fault.set(LineFault::Oversized(most >> 20));
                return None::<()>;
            }
            let mut message = vec![0; length];
            incoming.read_exact(&mut message).await.ok()?;
            if sender.send(message).await.is_err() {
                // The owner's last words are still being written.
                std::future::pending::<()>().await;
            }
            far_bell.0.ring();
        }
    };
    let write = async {
        let mut write_all = async || {
            while let Some(message) = receiver.recv().await {
                out.write_all(&(message.len() as u32).to_le_bytes()).await.ok()?;
                out.write_all(&message).await.ok()?;
            }
            out.finish().ok()?;
            out.stopped().await.ok()
        };
        write_all().await;
        // What the other end said before it closed may be still unread.
        sender.closed().await;
    };
    let abandoned = async {
        sender.closed().await;
        tokio::time::sleep(LINGER).await;
    };
    tokio::select! {
        _ = read => {}
        () = write => {}
        () = abandoned => {}
    }
    drop(sender);
    connection.close(0u8.into(), b"");
}

fn runtime() -> std::io::Result<Runtime> {
    Builder::new_current_thread().enable_all().build()
}

/// The other end may open this many streams.
fn transport(streams: u8) -> Arc<TransportConfig> {
    let mut config = TransportConfig::default();
    config
        .max_concurrent_bidi_streams(streams.into())
        .max_concurrent_uni_streams(0u8.into())
        .datagram_receive_buffer_size(None)
        .max_idle_timeout(SILENCE.try_into().ok())
        .keep_alive_interval(Some(SILENCE / 8))
        // The usual controller takes every lost packet for congestion, and crawls on a poor line.
        .congestion_controller_factory(Arc::new(BbrConfig::default()));
    Arc::new(config)
}

/// Trusts the one certificate that the invite names, and no authority.
#[derive(Debug)]
struct PinnedCertificate {
    fingerprint: Fingerprint,
    provider: Arc<CryptoProvider>,
    mismatched: AtomicBool,
}

impl PinnedCertificate {
    fn new(fingerprint: Fingerprint) -> PinnedCertificate {
        #[allow(
            deprecated,
            reason = "it lacks post-quantum keys, but the other provider needs more tools to build"
        )]
        let provider = Arc::new(crypto::ring::default_provider());
        PinnedCertificate { fingerprint, provider, mismatched: AtomicBool::new(false) }
    }
}

impl ServerCertVerifier for PinnedCertificate {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if fingerprint(certificate) == self.fingerprint {
            return Ok(ServerCertVerified::assertion());
        }
        self.mismatched.store(true, Ordering::Relaxed);
        Err(rustls::CertificateError::ApplicationVerificationFailure.into())
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        Err(rustls::PeerIncompatible::Tls13RequiredForQuic.into())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let algorithms = &self.provider.signature_verification_algorithms;
        crypto::verify_tls13_signature(message, certificate, signed, algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.provider.signature_verification_algorithms.supported_schemes()
    }
}
