//! Host lists and address classes. Pure: nothing here resolves a name or connects.

use ipnet::IpNet;
use std::net::{IpAddr, Ipv4Addr};
use std::{fmt, str::FromStr, sync::LazyLock};
use url::{Host, Url};

/// A host and port, in the one spelling that rules compare.
#[derive(Debug, Clone, PartialEq)]
pub struct Place {
    pub host: Host,
    pub port: u16,
}

/// Reads a host as a browser does: lower case, punycode, and `0x7f.1` as an address.
fn parse_host(host: &str) -> Option<Host> {
    let parsed = host
        .parse::<std::net::Ipv6Addr>()
        .map(Host::Ipv6)
        .or_else(|_| Host::parse(host.strip_suffix('.').unwrap_or(host)));
    Some(match parsed.ok()? {
        Host::Ipv6(ip) => ip.to_ipv4_mapped().map_or(Host::Ipv6(ip), Host::Ipv4),
        other => other,
    })
}

impl Place {
    pub fn new(host: &str, port: u16) -> Option<Self> {
        Some(Self { host: parse_host(host)?, port })
    }

    /// Where an http or https URL leads.
    pub fn of(url: &str) -> Option<Self> {
        let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
        Self::new(url.host_str()?, url.port_or_known_default()?)
    }

    /// Its address, where the host itself says it.
    pub fn address(&self) -> Option<IpAddr> {
        match &self.host {
            Host::Ipv4(ip) => Some((*ip).into()),
            Host::Ipv6(ip) => Some((*ip).into()),
            Host::Domain(name) => is_within(name, "localhost").then_some(Ipv4Addr::LOCALHOST.into()),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if matches!(self.port, 80 | 443) {
            write!(f, "{}", self.host)
        } else {
            write!(f, "{}:{}", self.host, self.port)
        }
    }
}

fn is_within(name: &str, domain: &str) -> bool {
    name.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Class {
    Public,
    Private,
    /// Loopback, link-local, and the clouds' metadata services.
    Local,
    /// No one host: unspecified, multicast, broadcast.
    Never,
}

pub fn class_of(ip: IpAddr) -> Class {
    static RANGES: LazyLock<Vec<(IpNet, Class)>> = LazyLock::new(|| {
        let ranges = [
            (Class::Never, "0.0.0.0/8 224.0.0.0/4 255.255.255.255/32 ::/128 ff00::/8"),
            (
                Class::Local,
                "127.0.0.0/8 169.254.0.0/16 100.100.100.200/32 168.63.129.16/32 ::1/128 fe80::/10 fd00:ec2::/32",
            ),
            (
                Class::Private,
                "10.0.0.0/8 100.64.0.0/10 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24 192.168.0.0/16 198.18.0.0/15",
            ),
            (Class::Private, "198.51.100.0/24 203.0.113.0/24 240.0.0.0/4 2001::/32 2001:db8::/32"),
            (Class::Public, "0.0.0.0/0 2000::/3"),
        ];
        ranges
            .into_iter()
            .flat_map(|(class, nets)| nets.split(' ').filter_map(move |net| Some((net.parse().ok()?, class))))
            .collect()
    });
    // NAT64 and 6to4 addresses lead to the IPv4 address inside them.
    let ip = match ip.to_canonical() {
        IpAddr::V6(v6) => match v6.segments() {
            [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
                Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)).into()
            }
            _ => v6.into(),
        },
        v4 => v4,
    };
    RANGES.iter().find(|(net, _)| net.contains(&ip)).map_or(Class::Private, |(_, class)| *class)
}

#[derive(Debug, Clone, PartialEq)]
enum Hosts {
    Public,
    Domain(String),
    Net(IpNet),
}

/// One entry of a list: `*`, a domain with its subdomains, an address or a range, each with an optional port.
#[derive(Debug, Clone, PartialEq)]
pub struct Pattern {
    hosts: Hosts,
    port: Option<u16>,
}

impl FromStr for Pattern {
    type Err = String;

    fn from_str(entry: &str) -> Result<Self, String> {
        let wrong = || {
            format!(
                "{entry:.100?} is no host; write portal.example, portal.example:8443, 10.0.0.0/8 or *, with no scheme or path"
            )
        };
        let entry = entry.trim();
        if let Ok(net) = entry.parse() {
            return Ok(Self { hosts: Hosts::Net(net), port: None });
        }
        let (host, port) = match entry.rsplit_once(':').filter(|(host, _)| !host.contains(':') || host.ends_with(']')) {
            Some((host, port)) => (host, Some(port.parse().map_err(|_| wrong())?)),
            None => (entry, None),
        };
        let hosts =
            match parse_host(host.strip_prefix("*.").or(host.strip_prefix('.')).unwrap_or(host)).ok_or_else(wrong)? {
                Host::Domain(_) if host == "*" => Hosts::Public,
                Host::Domain(name) if name.contains(['*', ',']) => return Err(wrong()),
                Host::Domain(name) => Hosts::Domain(name),
                Host::Ipv4(ip) => Hosts::Net(IpAddr::from(ip).into()),
                Host::Ipv6(ip) => Hosts::Net(IpAddr::from(ip).into()),
            };
        Ok(Self { hosts, port })
    }
}

#[derive(Debug, Clone, Default)]
pub struct HostList(Vec<Pattern>);

impl HostList {
    pub fn parse<'a>(entries: impl IntoIterator<Item = &'a String>) -> Result<Self, String> {
        entries.into_iter().map(|entry| entry.parse()).collect::<Result<_, _>>().map(Self)
    }

    pub fn extend(&mut self, more: &Self) {
        self.0.extend(more.0.iter().cloned());
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn on_port(&self, port: u16) -> impl Iterator<Item = &Hosts> {
        self.0.iter().filter(move |pattern| pattern.port.is_none_or(|own| own == port)).map(|pattern| &pattern.hosts)
    }

    /// Whether an entry other than `*` names the place.
    pub fn names(&self, place: &Place) -> bool {
        self.on_port(place.port).any(|hosts| match (hosts, &place.host) {
            (Hosts::Domain(domain), Host::Domain(name)) => is_within(name, domain),
            (Hosts::Net(net), Host::Ipv4(_) | Host::Ipv6(_)) => place.address().is_some_and(|ip| net.contains(&ip)),
            _ => false,
        })
    }

    /// Whether an entry covers the place by its name. Its address may still be refused.
    pub fn covers(&self, place: &Place) -> bool {
        self.names(place) || self.on_port(place.port).any(|hosts| *hosts == Hosts::Public)
    }

    pub fn has_address(&self, ip: IpAddr, port: u16) -> bool {
        self.on_port(port).any(|hosts| matches!(hosts, Hosts::Net(net) if net.contains(&ip.to_canonical())))
    }

    /// Whether the list lets `place` be reached at `ip`.
    pub fn admits(&self, place: &Place, ip: IpAddr) -> bool {
        self.covers(place)
            && match class_of(ip) {
                Class::Public => true,
                Class::Private => self.names(place) || self.has_address(ip, place.port),
                // A name's owner can point it at loopback, so the name alone is not enough.
                Class::Local => {
                    let is_localhost =
                        |hosts: &Hosts| matches!(hosts, Hosts::Domain(domain) if is_within(domain, "localhost"));
                    let listed = self.on_port(place.port).any(|hosts| matches!(hosts, Hosts::Net(net) if net.contains(&ip.to_canonical()) && class_of(net.network()) == Class::Local));
                    listed || (ip.is_loopback() && self.names(place) && self.on_port(place.port).any(is_localhost))
                }
                Class::Never => false,
            }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn admits(list: &str, url: &str, resolved: &str) -> bool {
        let list = HostList::parse(&list.split_whitespace().map(String::from).collect::<Vec<_>>()).unwrap();
        Place::of(url)
            .is_some_and(|place| list.admits(&place, place.address().unwrap_or_else(|| resolved.parse().unwrap())))
    }

    #[test]
    fn the_address_table() {
        let public = "93.184.216.34";
        for (list, url, resolved, allowed) in [
            ("", "http://a.test", public, false),
            ("a.test", "http://A.TEST./x", public, true),
            ("A.Test.", "https://www.a.test", public, true),
            ("a.test", "http://a.test.b.test", public, false),
            ("a.test", "http://xa.test", public, false),
            ("a.test", "http://a.test@b.test", public, false),
            ("a.test", "http://b.test\\@a.test", public, false),
            ("a.test", "file://a.test/etc", public, false),
            ("a.test:8443", "https://a.test:8443", public, true),
            ("a.test:8443", "https://a.test", public, false),
            ("税务.test", "http://www.税务.test", public, true),
            ("a.test", "http://a.test", "10.1.2.3", true),
            ("a.test", "http://a.test", "127.0.0.1", false),
            ("a.test", "http://a.test", "169.254.169.254", false),
            ("a.test 127.0.0.1", "http://a.test", "127.0.0.1", true),
            ("a.test 127.0.0.1:81", "http://a.test", "127.0.0.1", false),
            ("*", "http://b.test", public, true),
            ("*", "http://b.test", "192.168.1.1", false),
            ("*", "http://b.test", "::ffff:10.0.0.1", false),
            ("*", "http://b.test", "64:ff9b::7f00:1", false),
            ("*", "http://b.test", "fd12::1", false),
            ("*", "http://localhost", "", false),
            ("*", "http://0x7f.1", "", false),
            ("*", "http://2130706433", "", false),
            ("*", "http://[::ffff:127.0.0.1]", "", false),
            ("*", "http://100.100.100.200", "", false),
            ("0.0.0.0/0", "http://127.0.0.1", "", false),
            ("0.0.0.0", "http://0.0.0.0", "", false),
            ("10.0.0.0/8", "http://10.9.8.7", "", true),
            ("localhost", "http://app.localhost:3000", "", true),
            ("localhost", "http://127.0.0.1", "", false),
            ("[::1]:81", "http://[::1]:81", "", true),
            ("::1", "http://[::1]:81", "", true),
            ("169.254.1.1", "http://169.254.1.1", "", true),
        ] {
            assert_eq!(admits(list, url, resolved), allowed, "{list} {url} {resolved}");
        }
    }

    #[test]
    fn an_entry_that_is_no_host_is_refused() {
        for entry in ["", "https://a.test", "a.test/x", "a.test:x", "a*.test", "a b", "a.test,b.test"] {
            assert!(entry.parse::<Pattern>().is_err(), "{entry}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_star_admits_no_inner_address_in_any_spelling(first in prop::sample::select(vec![0u8, 10, 127, 224, 240]), rest: [u8; 3]) {
            let ip = Ipv4Addr::new(first, rest[0], rest[1], rest[2]);
            for host in [ip.to_string(), u32::from(ip).to_string(), format!("{:#x}", u32::from(ip)), format!("[::ffff:{ip}]"), format!("[64:ff9b::{ip}]"), "a.test".into()] {
                let url = format!("http://{host}/");
                prop_assert!(!admits("*", &url, &ip.to_string()), "{}", url);
            }
        }

        #[test]
        fn a_domain_admits_its_subdomains_and_no_lookalike(label in "[a-w][a-z0-9]{0,8}") {
            let admitted = |host: String| admits("a.test", &format!("http://{host}"), "8.8.8.8");
            let hosts = [format!("{label}.a.test"), format!("{label}a.test"), format!("a.test.{label}"), format!("a.test{label}")];
            prop_assert_eq!(hosts.map(admitted), [true, false, false, false]);
        }
    }
}
