use super::*;
use axum::response::{Html, IntoResponse, Response};
use axum::{Router, extract::Request};
use std::sync::{Arc, LazyLock};

pub static RUNTIME: LazyLock<tokio::runtime::Runtime> = LazyLock::new(|| tokio::runtime::Runtime::new().unwrap());

#[derive(Clone, Debug)]
pub struct Hit {
    pub path: String,
    pub query: String,
    pub headers: axum::http::HeaderMap,
    pub body: Vec<u8>,
}

impl Hit {
    pub fn param(&self, name: &str) -> Option<String> {
        url::form_urlencoded::parse(self.query.as_bytes()).find(|(key, _)| key == name).map(|(_, value)| value.into())
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }
}

type Handler = Arc<dyn Fn(&Hit) -> Response + Send + Sync>;

/// Serves pages on loopback. In them, `hit(x)` posts to the site, which is how tests judge what happened.
#[derive(Clone)]
pub struct Site {
    pub port: u16,
    pub hits: Arc<Log<Hit>>,
    routes: Arc<Mutex<Vec<(String, Handler)>>>,
}

pub fn html(body: &str) -> Response {
    let hit = "<script>var hit = (send => x => void send('/hit', {method: 'POST', body: '' + x}))(fetch.bind(window))</script>";
    Html(format!("<!doctype html><meta charset=utf-8>{hit}{body}")).into_response()
}

pub fn redirect(status: u16, to: &str) -> Response {
    (axum::http::StatusCode::from_u16(status).unwrap(), [("location", to.to_owned())]).into_response()
}

pub fn attachment(name: &str, bytes: impl Into<Vec<u8>>) -> Response {
    let name = percent_encoding::utf8_percent_encode(name, percent_encoding::NON_ALPHANUMERIC);
    ([("content-disposition", format!("attachment; filename*=UTF-8''{name}"))], bytes.into()).into_response()
}

impl Site {
    pub fn new() -> Self {
        let listener = RUNTIME.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let site =
            Self { port: listener.local_addr().unwrap().port(), hits: Default::default(), routes: Default::default() };
        let served = site.clone();
        let serve = async move |request: Request| {
            let (parts, body) = request.into_parts();
            let body = axum::body::to_bytes(body, usize::MAX).await.unwrap_or_default().into();
            let hit = Hit {
                path: parts.uri.path().into(),
                query: parts.uri.query().unwrap_or_default().into(),
                headers: parts.headers,
                body,
            };
            served.hits.push(hit.clone());
            if hit.path == "/never" {
                std::future::pending::<()>().await;
            }
            let fits =
                |path: &str| path.strip_suffix('*').map_or(path == hit.path, |start| hit.path.starts_with(start));
            let handler =
                served.routes.lock().iter().rev().find(|(path, _)| fits(path)).map(|(_, handler)| handler.clone());
            tokio::task::spawn_blocking(move || handler.map_or("ok".into_response(), |handler| handler(&hit)))
                .await
                .unwrap()
        };
        RUNTIME.spawn(axum::serve(listener, Router::new().fallback(serve)).into_future());
        site
    }

    pub fn with(body: &str) -> Self {
        let site = Self::new();
        site.page("/", body);
        site
    }

    /// A path that ends in `*` takes all that begin so. `/never` is never answered.
    pub fn on<R: IntoResponse>(&self, path: &str, handler: impl Fn(&Hit) -> R + Send + Sync + 'static) -> String {
        self.routes.lock().push((path.into(), Arc::new(move |hit| handler(hit).into_response())));
        self.at(path)
    }

    /// Serves a page, and returns its URL.
    pub fn page(&self, path: &str, body: &str) -> String {
        let body = body.to_owned();
        self.on(path, move |_| html(&body))
    }

    pub fn folder(&self, start: &'static str, folder: PathBuf, edit: fn(Vec<u8>, &Hit) -> Vec<u8>) {
        self.on(&format!("{start}*"), move |hit| {
            let file = folder.join(&hit.path[start.len()..]);
            let kind = [("content-type", mime_guess::from_path(&file).first_or_octet_stream().to_string())];
            std::fs::read(&file).map(|bytes| (kind, edit(bytes, hit))).map_err(|_| axum::http::StatusCode::NOT_FOUND)
        });
    }

    pub fn url(&self) -> String {
        self.at("/")
    }

    pub fn at(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    /// The same server as another site, whose frames get a process of their own.
    pub fn elsewhere(&self, path: &str) -> String {
        format!("http://localhost:{}{path}", self.port)
    }

    pub fn to(&self, path: &str) -> Vec<Hit> {
        self.hits.all().into_iter().filter(|hit| hit.path == path).collect()
    }

    /// What the pages have passed to `hit`.
    pub fn told(&self) -> Vec<String> {
        self.to("/hit").into_iter().map(|hit| String::from_utf8(hit.body).unwrap()).collect()
    }

    #[track_caller]
    pub fn wait_told(&self, what: &str) {
        self.hits.wait(|hit| hit.body == what.as_bytes());
    }
}

/// A certificate for `localhost`, from an authority of its own.
pub struct Certificates {
    pub authority: String,
    pub chain: String,
    pub key: String,
}

impl Certificates {
    pub fn new() -> Self {
        let mut params = rcgen::CertificateParams::default();
        params.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Unconstrained);
        params.distinguished_name.push(rcgen::DnType::CommonName, format!("Test authority {}", new_id()));
        let issuer = rcgen::CertifiedIssuer::self_signed(params, rcgen::KeyPair::generate().unwrap()).unwrap();
        let key = rcgen::KeyPair::generate().unwrap();
        let own = rcgen::CertificateParams::new(["localhost".into(), "127.0.0.1".into()])
            .unwrap()
            .signed_by(&key, &issuer)
            .unwrap();
        Self { authority: issuer.pem(), chain: own.pem(), key: key.serialize_pem() }
    }

    /// As an appliance has it: the certificate is its own authority.
    pub fn self_signed() -> Self {
        let own = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
        Self { authority: own.cert.pem(), chain: own.cert.pem(), key: own.signing_key.serialize_pem() }
    }

    /// Puts TLS before a site, and returns the URL.
    pub fn before(&self, site: &Site) -> String {
        self.serve(site, rustls::server::WebPkiClientVerifier::no_client_auth())
    }

    /// The same, for clients that have a certificate from this authority.
    pub fn asking_for_one_before(&self, site: &Site) -> String {
        use rustls::pki_types::{CertificateDer, pem::PemObject};
        drop(http());
        let mut roots = rustls::RootCertStore::empty();
        roots.add(CertificateDer::from_pem_slice(self.authority.as_bytes()).unwrap()).unwrap();
        let provider = rustls::crypto::CryptoProvider::get_default().unwrap().clone();
        self.serve(
            site,
            rustls::server::WebPkiClientVerifier::builder_with_provider(roots.into(), provider).build().unwrap(),
        )
    }

    fn serve(&self, site: &Site, clients: Arc<dyn rustls::server::danger::ClientCertVerifier>) -> String {
        use rustls::pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject};
        drop(http());
        let config =
            rustls::ServerConfig::builder_with_provider(rustls::crypto::CryptoProvider::get_default().unwrap().clone());
        let (chain, key) = (
            CertificateDer::from_pem_slice(self.chain.as_bytes()).unwrap(),
            PrivateKeyDer::from_pem_slice(self.key.as_bytes()).unwrap(),
        );
        let config = config
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_client_cert_verifier(clients)
            .with_single_cert(vec![chain], key)
            .unwrap();
        let (tls, port) = (tokio_rustls::TlsAcceptor::from(Arc::new(config)), site.port);
        let listener = RUNTIME.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("https://localhost:{}/", listener.local_addr().unwrap().port());
        RUNTIME.spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                let accepting = tls.accept(stream);
                tokio::spawn(async move {
                    let (mut browser, mut site) =
                        (accepting.await?, tokio::net::TcpStream::connect(("127.0.0.1", port)).await?);
                    let (mut from_browser, mut to_browser) = tokio::io::split(&mut browser);
                    let (mut from_site, mut to_site) = site.split();
                    let _ = tokio::select! {
                        up = tokio::io::copy(&mut from_browser, &mut to_site) => up,
                        down = tokio::io::copy(&mut from_site, &mut to_browser) => down,
                    };
                    // As some servers do, it says farewell in TLS, and leaves it to the browser to close.
                    browser.get_mut().1.send_close_notify();
                    tokio::io::AsyncWriteExt::flush(&mut browser).await?;
                    tokio::io::copy(&mut browser, &mut tokio::io::sink()).await
                });
            }
        });
        url
    }
}
