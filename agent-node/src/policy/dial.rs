//! Connects to a place for a session: resolves its name once, checks that address, and dials it.

use super::egress::Egress;
use super::hosts::Place;
use super::rules::Rules;
use agent_spi::Error;
use base64::prelude::*;
use percent_encoding::percent_decode_str;
use std::net::{IpAddr, Ipv6Addr};
use std::{io, time::Duration};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpStream, lookup_host};
use url::{Host, Url};

/// How long one address may take before the next is tried beside it.
const HEAD_START: Duration = Duration::from_millis(250);

pub enum Failure {
    Refused(Error),
    Unreachable(io::Error),
}

async fn resolve(rules: &Rules, place: &Place) -> io::Result<Vec<IpAddr>> {
    Ok(match (rules.pinned(place), place.address(), &place.host) {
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
    let rules = egress.rules();
    let direct = rules.no_proxy.covers(place) || place.address().is_some_and(|ip| ip.is_loopback());
    let upstream = rules.network.proxy.as_ref().filter(|_| !direct);
    let addresses = match resolve(&rules, place).await {
        // Behind a company proxy, outside names often resolve only there.
        Err(_) if upstream.is_some() => Vec::new(),
        resolved => resolved.map_err(Failure::Unreachable)?,
    };
    let mut allowed = Vec::new();
    let mut refusal = None;
    for address in addresses {
        match egress.check(place, Some(address)) {
            Ok(()) => allowed.push(address),
            Err(why) => refusal = refusal.or(Some(why)),
        }
    }
    // The company proxy picks among the addresses itself, so all must pass.
    if let Some(why) = refusal.filter(|_| allowed.is_empty() || upstream.is_some()) {
        return Err(Failure::Refused(why));
    }
    let connected = match upstream {
        Some(proxy) => tunnel(&rules, proxy, place).await.map(|stream| (stream, allowed.first().copied())),
        None => connect_to_any(allowed, place.port).await,
    };
    connected.map_err(Failure::Unreachable)
}

/// The first connection that any of a name's addresses gives.
async fn connect_to_any(addresses: Vec<IpAddr>, port: u16) -> io::Result<(TcpStream, Option<IpAddr>)> {
    async fn connect_after(wait: Duration, address: IpAddr, port: u16) -> io::Result<(TcpStream, Option<IpAddr>)> {
        if !wait.is_zero() {
            tokio::time::sleep(wait).await;
        }
        Ok((TcpStream::connect((address, port)).await?, Some(address)))
    }
    if addresses.is_empty() {
        return Err(io::Error::other("the name has no address"));
    }
    let attempts = (0..).zip(addresses).map(|(at, address)| Box::pin(connect_after(HEAD_START * at, address, port)));
    let (connected, _others) = futures_util::future::select_ok(attempts).await?;
    Ok(connected)
}

/// `USER:PASSWORD`, from the proxy's URL or else from a secret.
fn proxy_login(rules: &Rules, proxy: &Url) -> Option<Vec<u8>> {
    if proxy.username().is_empty() {
        return rules.login_for(proxy.as_str()).map(|(user, password)| format!("{user}:{password}").into_bytes());
    }
    Some(percent_decode_str(&format!("{}:{}", proxy.username(), proxy.password().unwrap_or_default())).collect())
}

/// A connection through an HTTP proxy, by CONNECT.
async fn tunnel(rules: &Rules, proxy: &Url, place: &Place) -> io::Result<TcpStream> {
    let address =
        format!("{}:{}", proxy.host_str().unwrap_or_default(), proxy.port_or_known_default().unwrap_or_default());
    let mut stream =
        TcpStream::connect(address).await.map_err(|cause| io::Error::other(format!("[network] proxy: {cause}")))?;
    let target = format!("{}:{}", place.host, place.port);
    let mut request = format!("CONNECT {target} HTTP/1.1\r\nHost: {target}\r\n");
    if let Some(pair) = proxy_login(rules, proxy) {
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
        Some("407") => Err(io::Error::other(
            "[network] proxy answered 407: it wants a login, or refuses the one given; \
             add a [secrets.NAME] with user, whose domains name the proxy's host",
        )),
        _ => {
            Err(io::Error::other(format!("[network] proxy answered {:.100}", head.lines().next().unwrap_or_default())))
        }
    }
}
