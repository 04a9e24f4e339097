//! Lines over QUIC: one stream, on which each message follows its length. Each end has a thread for it.

use std::collections::VecDeque;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use game::{HostHandle, Wakeup};
use quinn::congestion::NewRenoConfig;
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
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::timeout;

use crate::invite::{Fingerprint, fingerprint};
use crate::line::LineFault;
use crate::reception::Reception;
use crate::wire::{MAX_HELLO, MAX_TO_GUEST, MAX_TO_HOST};
use crate::{Invite, Keys, MessageLine};

pub const USUAL_PORT: u16 = 19850;
/// A connection that has been silent for this long is lost.
const SILENCE: Duration = Duration::from_secs(10);
/// For the last messages to arrive, once a line's owner has let go of it.
const LINGER: Duration = Duration::from_secs(5);
/// Callers who have yet to show an invite. One more pushes one out, so they cannot keep out a guest who has one.
const MAX_STRANGERS: usize = 64;
/// In an invite, and tried by a guest.
const MAX_ADDRESSES: usize = 8;

type Streams = (SendStream, RecvStream);

/// Dropping it stops listening, and waits for the lines that have been let go of to close.
pub struct Listener {
    address: SocketAddr,
    stop: Option<oneshot::Sender<()>>,
    thread: Option<JoinHandle<()>>,
}

impl Listener {
    pub fn open(address: SocketAddr, keys: &Keys, host: HostHandle) -> Result<Listener> {
        let certificate = CertificateDer::from(keys.certificate.clone());
        let key = PrivatePkcs8KeyDer::from(keys.private_key.clone());
        let mut config = ServerConfig::with_single_cert(vec![certificate], key.into())?;
        config.transport_config(transport(1)).max_incoming(16 * MAX_STRANGERS);
        let runtime = runtime()?;
        // Unlike a server's, a client's socket on `[::]` takes IPv4 too on every system.
        let endpoint = runtime.block_on(async { Endpoint::client(address) });
        let endpoint = endpoint.with_context(|| format!("cannot listen on {address}"))?;
        endpoint.set_server_config(Some(config));
        let reception = Arc::new(Reception::new(host, keys));
        let (address, (stop, stopped)) = (endpoint.local_addr()?, oneshot::channel());
        let thread = thread::spawn(move || runtime.block_on(listen(endpoint, reception, stopped)));
        Ok(Listener { address, stop: Some(stop), thread: Some(thread) })
    }

    pub fn port(&self) -> u16 {
        self.address.port()
    }

    /// For an invite: the `given` name or address, or else all this machine's own. The port is added if it lacks one.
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
                let outward =
                    interfaces.filter(|it| it.is_oper_up() && !it.is_loopback() && !it.is_link_local());
                let mut own = Vec::from_iter(
                    outward.map(|it| it.ip()).filter(|ip| ip.is_ipv4() || self.address.is_ipv6()),
                );
                own.sort_by_key(IpAddr::is_ipv6);
                own.extend(own.is_empty().then_some(IpAddr::from(Ipv4Addr::LOCALHOST)));
                Vec::from_iter(own.into_iter().take(MAX_ADDRESSES).map(with_port)).join(",")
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

async fn listen(endpoint: Endpoint, reception: Arc<Reception>, mut stopped: oneshot::Receiver<()>) {
    let (mut callers, mut guests) = (JoinSet::new(), JoinSet::new());
    let mut strangers = VecDeque::<(IpAddr, AbortHandle)>::new();
    loop {
        tokio::select! {
            _ = &mut stopped => break,
            Some(_) = guests.join_next() => {}
            Some(admitted) = callers.join_next() => if let Ok(Some((line, connection, streams))) = admitted {
                guests.spawn(carry(line, connection, streams, MAX_TO_HOST));
            },
            Some(incoming) = endpoint.accept() => if incoming.remote_address_validated() {
                strangers.retain(|(_, task)| !task.is_finished());
                strangers.push_back((incoming.remote_address().ip(), callers.spawn(answer(incoming, reception.clone()))));
                if strangers.len() > MAX_STRANGERS {
                    // The oldest from the address that has the most.
                    let crowd = |place: &usize| strangers.iter().filter(|it| it.0 == strangers[*place].0).count();
                    let oldest = (0..strangers.len()).rev().max_by_key(crowd).and_then(|place| strangers.remove(place));
                    oldest.iter().for_each(|(_, task)| task.abort());
                }
            } else {
                // A forged sender gets no further than this.
                _ = incoming.retry();
            },
        }
    }
    _ = timeout(LINGER, guests.join_all()).await;
    endpoint.close(0u8.into(), b"");
    _ = timeout(Duration::from_secs(1), endpoint.wait_idle()).await;
}

/// Returns what there is to carry for a caller who has shown an invite.
async fn answer(incoming: Incoming, reception: Arc<Reception>) -> Option<(MessageLine, Connection, Streams)> {
    let accept = async {
        let connection = incoming.await.ok()?;
        let mut streams = connection.accept_bi().await.ok()?;
        Some((read_message(&mut streams.1, MAX_HELLO).await.ok()?, connection, streams))
    };
    let (hello, connection, streams) = timeout(SILENCE, accept).await.ok()??;
    let [own, far] = MessageLine::to_network(reception.host.wakeup.clone());
    if reception.admit(&hello, own, Instant::now()) {
        return Some((far, connection, streams));
    }
    carry(far, connection, streams, MAX_HELLO).await;
    None
}

/// Returns at once. A failure shows as the line's fault. `received` counts the bytes of every datagram, and is up to
/// date when the thread has ended.
pub fn dial(invite: &Invite, wakeup: Wakeup, received: Arc<AtomicU64>) -> (MessageLine, JoinHandle<()>) {
    let ([own, far], invite) = (MessageLine::to_network(wakeup), invite.clone());
    let thread = thread::spawn(move || {
        let Ok(runtime) = runtime() else { return };
        runtime.block_on(async {
            let pin = Arc::new(PinnedCertificate::new(invite.fingerprint));
            match connect(&invite.address, pin.clone()).await {
                Ok((endpoint, connection, streams)) => {
                    carry(far, connection.clone(), streams, MAX_TO_GUEST).await;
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

/// Calls every address at once, and keeps the first that answers with the right certificate.
async fn connect(addresses: &str, pin: Arc<PinnedCertificate>) -> Result<(Endpoint, Connection, Streams)> {
    let names = addresses.split(',').take(MAX_ADDRESSES);
    let found = names.flat_map(|name| name.to_socket_addrs().into_iter().flatten()).take(MAX_ADDRESSES);
    let mut calls = JoinSet::from_iter(found.map(|address| call(address, pin.clone())));
    loop {
        if let Ok(answered) = calls.join_next().await.context("no address answers")?? {
            return Ok(answered);
        }
    }
}

async fn call(address: SocketAddr, pin: Arc<PinnedCertificate>) -> Result<(Endpoint, Connection, Streams)> {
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

async fn read_message(stream: &mut RecvStream, most: usize) -> Result<Vec<u8>, LineFault> {
    let mut length = [0; 4];
    stream.read_exact(&mut length).await.or(Err(LineFault::Lost))?;
    let length = Some(u32::from_le_bytes(length) as usize).filter(|length| *length <= most);
    let mut message = vec![0; length.ok_or(LineFault::Oversized(most >> 20))?];
    stream.read_exact(&mut message).await.or(Err(LineFault::Lost))?;
    Ok(message)
}

/// Passes messages both ways until the line or the connection closes.
async fn carry(line: MessageLine, connection: Connection, streams: Streams, most: usize) {
    let (MessageLine { sender, mut receiver, fault, far_end }, (mut out, mut incoming)) = (line, streams);
    let read = async {
        while let Ok(message) = read_message(&mut incoming, most).await.map_err(|why| fault.set(why)) {
            if sender.send(message).await.is_err() {
                // The owner's last words are still being written.
                std::future::pending::<()>().await;
            }
            far_end.0.notify();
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
    // Halving the window for every lost packet, as is usual, would crawl on a poor line. The game sends little anyway.
    let mut congestion = NewRenoConfig::default();
    congestion.loss_reduction_factor(0.95);
    let mut config = TransportConfig::default();
    config
        .max_concurrent_bidi_streams(streams.into())
        .max_concurrent_uni_streams(0u8.into())
        .datagram_receive_buffer_size(None)
        .max_idle_timeout(SILENCE.try_into().ok())
        .keep_alive_interval(Some(SILENCE / 8))
        .congestion_controller_factory(Arc::new(congestion));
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
