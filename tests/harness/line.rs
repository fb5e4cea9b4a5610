use super::*;
use axum::response::{IntoResponse, Response};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

/// An answer that a bad line loses, together with its connection.
pub fn lost_answer() -> Response {
    ([("x-lost", "yes")], "done").into_response()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cut {
    Close,
    Reset,
    /// A reset after the first bytes of the answer.
    InHeaders,
}

async fn carry(mut browser: TcpStream, port: u16, cut: Cut) -> std::io::Result<()> {
    let mut site = TcpStream::connect(("127.0.0.1", port)).await?;
    let (mut up, mut down) = (vec![0; 1 << 16], vec![0; 1 << 16]);
    loop {
        tokio::select! {
            length = browser.read(&mut up) => match length? {
                0 => return Ok(()),
                length => site.write_all(&up[..length]).await?,
            },
            length = site.read(&mut down) => match &down[..length?] {
                [] => return Ok(()),
                answer if !String::from_utf8_lossy(answer).contains("x-lost") => browser.write_all(answer).await?,
                _ if cut == Cut::Close => return Ok(()),
                answer => {
                    if cut == Cut::InHeaders {
                        browser.write_all(&answer[..20]).await?;
                    }
                    return browser.set_zero_linger();
                }
            },
        }
    }
}

impl Site {
    /// The same site on another port, behind a line that drops the connection in place of each [`lost_answer`].
    pub fn behind_bad_line(&self, cut: Cut) -> Self {
        let listener = RUNTIME.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let (mut behind, port) = (self.clone(), self.port);
        behind.port = listener.local_addr().unwrap().port();
        RUNTIME.spawn(async move {
            while let Ok((browser, _)) = listener.accept().await {
                tokio::spawn(carry(browser, port, cut));
            }
        });
        behind
    }
}
