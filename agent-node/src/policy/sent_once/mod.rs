//! Keeps a request that changes something from being sent twice.
//!
//! When a connection that has been used before closes without an answer, a browser sends its request again, although
//! the site may have acted on it, and tells nobody. The proxy cannot read HTTPS, so two accounts are joined: the proxy
//! sees a connection drop, and the browser says which requests were under way. If one that changes something may have
//! been on that connection, the proxy takes no request for that host until the browser has given it up.

mod drops;
mod ledger;
mod sends;
mod tls;
mod tunnel;

pub use ledger::{Mishap, Trouble};
pub use sends::Sends;
pub use tunnel::Tunnel;
