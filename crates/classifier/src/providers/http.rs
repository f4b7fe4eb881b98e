//! The providers' HTTP client, for other requests that need the same care.

use std::error::Error;
use std::net::IpAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use reqwest::{Certificate, Client, ClientBuilder, NoProxy, Proxy, Response, StatusCode, Url, redirect};
use rustls::RootCertStore;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;

use super::Network;
use super::platform::CERTIFICATE_BUNDLES;

const BODY_LIMIT: usize = 1 << 20;

/// Why a request failed. It quotes no URL, since one may hold a password.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum HttpError {
    /// The URL is not usable.
    #[error("{0}")]
    Url(String),
    /// The proxy's URL is not usable.
    #[error("`proxy` must be a URL that begins with http:// or https://")]
    Proxy,
    /// The file of certificate authorities is not usable.
    #[error("`ca_file` {}: {problem}", path.display())]
    CaFile {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        problem: String,
    },
    /// The connection failed.
    #[error("{}", root_cause(.0))]
    Connection(#[from] reqwest::Error),
    /// The server refused.
    #[error("the server answered {0}")]
    Status(StatusCode),
    /// The connection failed during the response.
    #[error("the response broke off: {}", root_cause(.0))]
    Broken(reqwest::Error),
    /// The response is over 1 MiB.
    #[error("the response is larger than {BODY_LIMIT} bytes")]
    TooLarge,
}

/// The body at `url`, up to 1 MiB. No redirect is followed.
pub async fn get(url: &str, network: &Network, timeout: Duration) -> Result<Vec<u8>, HttpError> {
    let url = parse_url(url).map_err(HttpError::Url)?;
    let response = client(&url, network)?.get(url).timeout(timeout).send().await?;
    if !response.status().is_success() {
        return Err(HttpError::Status(response.status()));
    }
    read_body(response).await
}

/// Finds the faults in `network` that would otherwise show only at a request.
pub fn check(network: &Network) -> Result<(), HttpError> {
    proxy_url(network)?;
    network.ca_file.as_deref().map_or(Ok(()), |path| read_ca_file(path).map(drop))
}

fn proxy_url(network: &Network) -> Result<Option<Url>, HttpError> {
    network.proxy.as_deref().map(parse_url).transpose().map_err(|_| HttpError::Proxy)
}

pub(super) fn parse_url(text: &str) -> Result<Url, String> {
    let url = Url::parse(text).map_err(|error| error.to_string())?;
    if matches!(url.scheme(), "http" | "https") {
        Ok(url)
    } else {
        Err("it must begin with http:// or https://".into())
    }
}

/// A client for requests to `url`. It follows no redirect, which could carry a key to another host.
pub(super) fn client(url: &Url, network: &Network) -> Result<Client, HttpError> {
    // An error means that a provider is already installed, which serves as well.
    #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but is far smaller to build than aws-lc")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let builder = ClientBuilder::new()
        .redirect(redirect::Policy::none())
        .user_agent(concat!("automode/", env!("CARGO_PKG_VERSION")));
    let proxy = proxy_url(network)?;
    let uses_tls = proxy.iter().chain([url]).any(|url| url.scheme() == "https");
    let builder = match proxy {
        _ if is_loopback(url) => builder.no_proxy(),
        Some(proxy) => builder.proxy(Proxy::all(proxy)?.no_proxy(NoProxy::from_string(&network.no_proxy.join(",")))),
        None if network.trust_variables => builder,
        None => builder.no_proxy(),
    };
    Ok(if uses_tls { with_authorities(builder, network)? } else { builder.tls_certs_only([]) }.build()?)
}

fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

fn with_authorities(builder: ClientBuilder, network: &Network) -> Result<ClientBuilder, HttpError> {
    let own = network.ca_file.as_deref().map(read_ca_file).transpose()?.unwrap_or_default();
    let is_set = |name: &&str| env::var_os(name).is_some();
    if CERTIFICATE_BUNDLES.is_empty() || (network.trust_variables && Network::CERTIFICATE_VARIABLES.iter().any(is_set))
    {
        return Ok(builder.tls_certs_merge(own));
    }
    // reqwest's own loader always follows the variables, and reads hundreds of files that repeat the bundle.
    let bundle = CERTIFICATE_BUNDLES.iter().find_map(|path| fs::read(path).ok()).unwrap_or_default();
    Ok(builder.tls_certs_only(authorities(&bundle).chain(own)))
}

fn read_ca_file(path: &Path) -> Result<Vec<Certificate>, HttpError> {
    let unusable = |problem: &str| HttpError::CaFile { path: path.to_owned(), problem: problem.into() };
    // A hook starts in the project, which must not supply the file.
    if !path.is_absolute() {
        return Err(unusable("the path must be absolute"));
    }
    let pem = fs::read(path).map_err(|error| unusable(&error.to_string()))?;
    let certificates: Vec<_> = authorities(pem.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&pem)).collect();
    if certificates.is_empty() { Err(unusable("it holds no certificate in PEM form")) } else { Ok(certificates) }
}

/// Leaves out those that rustls cannot use, one of which would make it refuse them all.
fn authorities(pem: &[u8]) -> impl Iterator<Item = Certificate> {
    let is_usable = |der: &CertificateDer<'_>| RootCertStore::empty().add(der.as_ref().into()).is_ok();
    CertificateDer::pem_slice_iter(pem).flatten().filter(is_usable).flat_map(|der| Certificate::from_der(&der))
}

pub(super) async fn read_body(mut response: Response) -> Result<Vec<u8>, HttpError> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(HttpError::Broken)? {
        if body.len() + chunk.len() > BODY_LIMIT {
            return Err(HttpError::TooLarge);
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

/// The innermost error, such as "Connection refused". Unlike the outer ones, it does not quote the URL.
fn root_cause(error: &reqwest::Error) -> String {
    let causes = std::iter::successors(error.source(), |&cause| cause.source());
    causes.last().map_or_else(|| "the request failed".into(), ToString::to_string)
}
