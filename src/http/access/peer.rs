//! Whether a connection over loopback comes from the user who runs the server.
//!
//! TCP carries no credentials, so the system is asked who owns the socket at the other end. The crates for this list
//! every socket of every process, which takes too long to do for each connection.

use std::net::SocketAddr;
use std::sync::OnceLock;

pub struct Peer {
    pub address: SocketAddr,
    /// Our end of the connection.
    server: SocketAddr,
    is_own_user: OnceLock<bool>,
}

impl Peer {
    pub fn new(address: SocketAddr, server: SocketAddr) -> Self {
        Self { address, server, is_own_user: OnceLock::new() }
    }

    pub fn is_own_user(&self) -> bool {
        let user = nix::unistd::geteuid().as_raw();
        *self.is_own_user.get_or_init(|| system::is_owned_by(user, self.address, self.server))
    }
}

#[cfg(target_os = "linux")]
mod system {
    use std::net::{IpAddr, SocketAddr};
    use std::os::fd::AsRawFd;

    use nix::libc::{AF_INET, AF_INET6, IPPROTO_TCP, NLM_F_REQUEST};
    use nix::sys::socket::{AddressFamily, MsgFlags, SockFlag, SockProtocol, SockType, recv, send, socket};

    const SOCK_DIAG_BY_FAMILY: u16 = 20;

    /// A socket that its program has closed has no inode, and is reported as root's.
    pub fn is_owned_by(user: u32, client: SocketAddr, server: SocketAddr) -> bool {
        // Sandboxes that forbid netlink still have the table.
        let owner = by_netlink(client, server).or_else(|| by_table(client, server));
        owner.is_some_and(|(owner, inode)| owner == user && inode != 0)
    }

    fn octets(socket: SocketAddr) -> Vec<u8> {
        match socket.ip() {
            IpAddr::V4(address) => address.octets().into(),
            IpAddr::V6(address) => address.octets().into(),
        }
    }

    /// The owner and inode of the client's socket. sock_diag(7) gives the layout of both messages.
    pub fn by_netlink(client: SocketAddr, server: SocketAddr) -> Option<(u32, u32)> {
        let ports = [client.port().to_be_bytes(), server.port().to_be_bytes()].concat();
        let mut request = [0; 72];
        let mut write = |at: usize, bytes: &[u8]| request[at..at + bytes.len()].copy_from_slice(bytes);
        write(0, &72_u32.to_ne_bytes());
        write(4, &SOCK_DIAG_BY_FAMILY.to_ne_bytes());
        write(6, &(NLM_F_REQUEST as u16).to_ne_bytes());
        write(16, &[if client.is_ipv4() { AF_INET } else { AF_INET6 } as u8, IPPROTO_TCP as u8]);
        // In any state, and with any cookie.
        write(20, &[0xff; 4]);
        write(64, &[0xff; 8]);
        write(24, &ports);
        write(28, &octets(client));
        write(44, &octets(server));

        let protocol = SockProtocol::NetlinkSockDiag;
        let kernel = socket(AddressFamily::Netlink, SockType::Raw, SockFlag::SOCK_CLOEXEC, protocol).ok()?;
        let mut reply = [0; 512];
        send(kernel.as_raw_fd(), &request, MsgFlags::empty()).ok()?;
        recv(kernel.as_raw_fd(), &mut reply, MsgFlags::MSG_DONTWAIT).ok()?;
        // Lacking such a connection, the kernel answers with an error, or with a socket that listens on the port.
        let is_found = reply[4..6] == SOCK_DIAG_BY_FAMILY.to_ne_bytes() && reply[20..24] == ports;
        let number = |at: usize| reply[at..].first_chunk().copied().map(u32::from_ne_bytes);
        number(80).zip(number(84)).filter(|_| is_found)
    }

    /// The same from the table of all sockets, which prints an address as words of 32 bits.
    pub fn by_table(client: SocketAddr, server: SocketAddr) -> Option<(u32, u32)> {
        let printed = |socket: SocketAddr| {
            let octets = octets(socket);
            let words = octets.as_chunks().0.iter().map(|&word| format!("{:08X}", u32::from_ne_bytes(word)));
            format!("{}:{:04X}", String::from_iter(words), socket.port())
        };
        let ends = format!(" {} {} ", printed(client), printed(server));
        let table =
            std::fs::read_to_string(if client.is_ipv4() { "/proc/net/tcp" } else { "/proc/net/tcp6" })
                .ok()?;
        let mut columns = table.split_once(&ends)?.1.split_whitespace();
        Some((columns.nth(4)?.parse().ok()?, columns.nth(1)?.parse().ok()?))
    }
}

#[cfg(not(target_os = "linux"))]
mod system {
    use std::net::SocketAddr;

    pub fn is_owned_by(user: u32, client: SocketAddr, server: SocketAddr) -> bool {
        let selection = [format!("-u{user}"), format!("-iTCP:{}", client.port())];
        let listed = std::process::Command::new("lsof").args(["-nPa", "-Fn"]).args(selection).output();
        let wanted = format!("n{client}->{server}");
        listed.is_ok_and(|listed| String::from_utf8_lossy(&listed.stdout).lines().any(|line| line == wanted))
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::net::{TcpListener, TcpStream};

    use super::system::*;

    #[test]
    fn an_open_socket_has_its_owner_and_a_closed_one_has_none() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (server, user) = (listener.local_addr().unwrap(), nix::unistd::geteuid().as_raw());
        let connection = TcpStream::connect(server).unwrap();
        let (_accepted, client) = listener.accept().unwrap();
        assert_eq!(by_table(client, server).map(|(owner, _)| owner), Some(user));
        assert!(is_owned_by(user, client, server) && !is_owned_by(user + 1, client, server));
        // The listener has this port, but no connection does.
        assert_eq!(by_netlink(server, "127.0.0.1:1".parse().unwrap()), None);
        drop(connection);
        assert!(!is_owned_by(user, client, server));
    }
}
