//! Connects to a place for a session: resolves its name once, checks that address, and dials it.

use super::egress::Egress;
use super::hosts::Place;
use super::rules::Rules;
use agent_spi::Error;
use base64::prelude::*;
use parking_lot::Mutex;
use percent_encoding::percent_decode_str;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::{collections::HashSet, io, time::Duration};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpStream, lookup_host};
use url::{Host, Url};

/// How long one address may take before the next is tried beside it.
const HEAD_START: Duration = Duration::from_millis(250);

/// The node's console, broker and proxies.
#[derive(Default)]
pub struct OwnAddresses(Mutex<HashSet<SocketAddr>>);

/// Only an address of this machine can be bound.
fn is_this_machine(ip: IpAddr) -> bool {
    ip.is_loopback() || std::net::UdpSocket::bind((ip, 0)).is_ok()
}

impl OwnAddresses {
    pub fn add(&self, address: SocketAddr) {
        self.0.lock().insert(address);
    }

    pub fn remove(&self, address: SocketAddr) {
        self.0.lock().remove(&address);
    }

    pub fn contains(&self, ip: IpAddr, port: u16) -> bool {
        let ip = ip.to_canonical();
        let same = |own: IpAddr| {
            own == ip || (own.is_loopback() && ip.is_loopback()) || (own.is_unspecified() && is_this_machine(ip))
        };
        self.0.lock().iter().any(|own| own.port() == port && same(own.ip()))
    }
}

pub enum Failure {
    Refused(Error),
    Unreachable(io::Error),
}

/// The address that `[network] hosts` gives a place.
pub fn pinned(rules: &Rules, place: &Place) -> Option<IpAddr> {
    let named = |(name, _): &(&String, &IpAddr)| Place::new(name, place.port).as_ref() == Some(place);
    rules.network.hosts.iter().find(named).map(|(_, ip)| *ip)
}

async fn resolve(rules: &Rules, place: &Place) -> io::Result<Vec<IpAddr>> {
    Ok(match (pinned(rules, place), place.address(), &place.host) {
        (Some(ip), ..) => vec![ip],
        (_, Some(ip), Host::Domain(_)) => vec![ip, Ipv6Addr::LOCALHOST.into()],
        (_, Some(ip), _) => vec![ip],
        _ => lookup_host((place.host.to_string(), place.port)).await?.map(|found| found.ip()).take(8).collect(),
    })
}

/// Returns the connection, and the address that was checked for it.
pub async fn dial(egress: &Egress, place: &Place) -> Result<(TcpStream, Option<IpAddr>), Failure> {
    // The name is checked first: a lookup is itself a way out.
    egress.check(place, None).map_err(Failure::Refused)?;
    let rules = egress.policy.rules();
    let direct = rules.no_proxy.covers(place) || place.address().is_some_and(|ip| ip.is_loopback());
    let upstream = rules.network.proxy.as_ref().filter(|_| !direct);
    let addresses = match resolve(&rules, place).await {
        // Behind a company proxy, outside names often resolve only there.
        Err(_) if upstream.is_some() => Vec::new(),
        resolved => resolved.map_err(Failure::Unreachable)?,
    };
    let (allowed, refused): (Vec<_>, Vec<_>) =
        addresses.into_iter().map(|ip| (ip, egress.check(place, Some(ip)))).partition(|(_, checked)| checked.is_ok());
    // The company proxy picks among the addresses itself, so all must pass.
    if let Some((_, Err(why))) = refused.into_iter().next().filter(|_| allowed.is_empty() || upstream.is_some()) {
        return Err(Failure::Refused(why));
    }
    if let Some(proxy) = upstream {
        return Ok((tunnel(proxy, place).await.map_err(Failure::Unreachable)?, allowed.first().map(|(ip, _)| *ip)));
    }
    if allowed.is_empty() {
        return Err(Failure::Unreachable(io::Error::other("the name has no address")));
    }
    let attempt = |(at, (ip, _)): (usize, (IpAddr, _))| {
        Box::pin(async move {
            if at > 0 {
                tokio::time::sleep(HEAD_START * at as u32).await;
            }
            Ok((TcpStream::connect((ip, place.port)).await?, Some(ip)))
        })
    };
    let first = futures_util::future::select_ok(allowed.into_iter().enumerate().map(attempt)).await;
    first.map(|(connected, _)| connected).map_err(Failure::Unreachable)
}

/// A connection through an HTTP proxy, by CONNECT.
async fn tunnel(proxy: &Url, place: &Place) -> io::Result<TcpStream> {
    let address =
        format!("{}:{}", proxy.host_str().unwrap_or_default(), proxy.port_or_known_default().unwrap_or_default());
    let mut stream =
        TcpStream::connect(address).await.map_err(|cause| io::Error::other(format!("[network] proxy: {cause}")))?;
    let target = format!("{}:{}", place.host, place.port);
    let mut request = format!("CONNECT {target} HTTP/1.1\r\nHost: {target}\r\n");
    if !proxy.username().is_empty() {
        let pair: Vec<u8> =
            percent_decode_str(&format!("{}:{}", proxy.username(), proxy.password().unwrap_or_default())).collect();
        request += &format!("Proxy-Authorization: Basic {}\r\n", BASE64_STANDARD.encode(pair));
    }
    stream.write_all(format!("{request}\r\n").as_bytes()).await?;
    // A byte at a time: what follows the head belongs to the browser.
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") && head.len() < 16_384 {
        head.push(stream.read_u8().await?);
    }
    let head = String::from_utf8_lossy(&head);
    match head.split(' ').nth(1) {
        Some(status) if status.starts_with('2') => Ok(stream),
        _ => {
            Err(io::Error::other(format!("[network] proxy answered {:.100}", head.lines().next().unwrap_or_default())))
        }
    }
}
