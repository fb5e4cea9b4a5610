//! The SOCKS5 proxy that all of one browser's traffic passes. Request interception would miss WebSockets and prefetches.

use super::dial::{Failure, dial};
use super::egress::Egress;
use super::sent_once::Tunnel;
use super::{access::Policy, hosts::Place};
use socket2::{SockRef, TcpKeepalive};
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::{Arc, OnceLock};
use std::{io, time::Duration};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio_util::task::AbortOnDropHandle;

const MAX_CONNECTIONS: usize = 512;
const DIAL_LIMIT: Duration = Duration::from_secs(25);
/// A firewall forgets an idle connection, and the next request on that would be lost.
const KEEP_ALIVE: Duration = Duration::from_secs(45);
const GRANTED: u8 = 0;
const NOT_ALLOWED: u8 = 2;
const UNREACHABLE: u8 = 4;

/// It refuses everything until it has a session, and closes its connections when dropped.
pub struct Proxy {
    address: SocketAddr,
    policy: Arc<Policy>,
    _serving: AbortOnDropHandle<()>,
}

impl Proxy {
    pub async fn start(policy: Arc<Policy>, egress: Arc<OnceLock<Arc<Egress>>>) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let address = listener.local_addr()?;
        policy.own_addresses().add(address);
        let serving = tokio::spawn(async move {
            let mut connections = JoinSet::new();
            loop {
                tokio::select! {
                    Some(_) = connections.join_next() => {}
                    accepted = listener.accept(), if connections.len() < MAX_CONNECTIONS => match (accepted, egress.get()) {
                        (Ok((browser, _)), Some(egress)) => drop(connections.spawn(serve(browser, egress.clone()))),
                        (Ok(_), None) => {}
                        // Out of descriptors: trying again at once would spin.
                        (Err(_), _) => tokio::time::sleep(Duration::from_millis(50)).await,
                    },
                }
            }
        });
        Ok(Self { address, policy, _serving: AbortOnDropHandle::new(serving) })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.policy.own_addresses().remove(self.address);
    }
}

async fn counted_bytes(stream: &mut TcpStream) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; stream.read_u8().await?.into()];
    stream.read_exact(&mut bytes).await.map(|_| bytes)
}

/// Reads the greeting and the CONNECT request of RFC 1928.
async fn requested(browser: &mut TcpStream) -> io::Result<Place> {
    let unsupported = || io::Error::from(io::ErrorKind::InvalidData);
    if browser.read_u8().await? != 5 || !counted_bytes(browser).await?.contains(&0) {
        return Err(unsupported());
    }
    browser.write_all(&[5, 0]).await?;
    let host = match browser.read_u32().await?.to_be_bytes() {
        [5, 1, _, 1] => Ipv4Addr::from(browser.read_u32().await?).to_string(),
        [5, 1, _, 3] => String::from_utf8_lossy(&counted_bytes(browser).await?).into(),
        [5, 1, _, 4] => Ipv6Addr::from(browser.read_u128().await?).to_string(),
        _ => return Err(unsupported()),
    };
    Place::new(&host, browser.read_u16().await?).ok_or_else(unsupported)
}

async fn serve(mut browser: TcpStream, egress: Arc<Egress>) -> io::Result<()> {
    browser.set_nodelay(true)?;
    let place = tokio::time::timeout(DIAL_LIMIT, requested(&mut browser)).await??;
    let tunnel = Tunnel::new(egress.sends(), &place);
    let dialled = tokio::time::timeout(DIAL_LIMIT, dial(&egress, &place))
        .await
        .unwrap_or_else(|late| Err(Failure::Unreachable(late.into())));
    let answer = |code: u8| [5, code, 0, 1, 0, 0, 0, 0, 0, 0];
    match dialled {
        Ok((mut server, ip)) => {
            server.set_nodelay(true)?;
            SockRef::from(&server).set_tcp_keepalive(&TcpKeepalive::new().with_time(KEEP_ALIVE))?;
            browser.write_all(&answer(GRANTED)).await?;
            tokio::select! {
                biased;
                // A reset, so that nothing that is still buffered goes out.
                () = egress.revoked(&place, ip) => server.set_zero_linger(),
                carried = tunnel.carry(&mut browser, &mut server) => carried,
            }
        }
        Err(Failure::Refused(why)) => {
            egress.refuse(&place, &why);
            browser.write_all(&answer(NOT_ALLOWED)).await
        }
        Err(Failure::Unreachable(cause)) => {
            egress.note_unreachable(&place, &cause);
            browser.write_all(&answer(UNREACHABLE)).await
        }
    }
}
