//! The addresses at which the node itself listens, which no page may reach.

use parking_lot::Mutex;
use std::collections::HashSet;
use std::net::{IpAddr, SocketAddr};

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
