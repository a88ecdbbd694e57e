//! Keeps other sites out. A page elsewhere can make a browser send requests to loopback, even
//! under its own name by pointing that name here; `Host` and `Origin` give both away.

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::Refusal;

const POLICY: &str =
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub(super) async fn same_origin_only(
    State(port): State<u16>,
    request: Request,
    next: Next,
) -> Response {
    let mut response = match fault(request.headers(), port) {
        Some(fault) => Refusal(StatusCode::FORBIDDEN, fault).into_response(),
        None => next.run(request).await,
    };
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    response
}

fn fault(headers: &HeaderMap, port: u16) -> Option<String> {
    let is_ours = |authority: &str| {
        let (name, given) = authority.rsplit_once(':').unwrap_or((authority, "80"));
        (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")) && given == port.to_string()
    };
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let (host, origin) = (text(header::HOST), text(header::ORIGIN));
    if !host.is_some_and(is_ours) {
        Some(format!("the Host must be 127.0.0.1:{port} or localhost:{port}"))
    } else if origin.is_some_and(|origin| !origin.strip_prefix("http://").is_some_and(is_ours)) {
        Some("the Origin is another site; use the page that this server gives".to_owned())
    } else {
        None
    }
}
