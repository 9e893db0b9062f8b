//! The HTTP API: routes, errors and lists. No SQL and no arithmetic.

mod access;
mod body_memory;
mod csv;
mod dashboard;
mod etag;
mod extract;
mod filters;
mod list;
mod metrics;
mod middleware;
mod openapi;
mod problem;
mod routes;
mod server;
mod upload;

use axum::Router;
use axum::extract::State;
use axum::http::{Method, Uri};
use axum::response::Response;
use utoipa_swagger_ui::{Config, SwaggerUi};

pub use access::{Access, AllowedOrigin, Origins, Proxies, Rates};
pub use middleware::with_middleware;
pub use openapi::document;
pub use server::Server;

use crate::service::{Error, Service, codes};

/// Which routes a process answers.
#[derive(Clone, Copy)]
pub enum Surface {
    Whole,
    StateOnly,
}

pub fn router(service: Service, surface: Surface, access: Access) -> Router {
    let document = document();
    let routes = Router::from(match surface {
        Surface::Whole => routes::all(),
        Surface::StateOnly => routes::state::routes(),
    });
    let known_parameters = axum::middleware::from_fn_with_state(
        openapi::Parameters::of(&document),
        openapi::refuse_unknown_parameters,
    );
    // Swagger UI would otherwise send the document to a validator on the web.
    let docs = SwaggerUi::new("/docs")
        .url("/openapi.json", document)
        .config(Config::default().validator_url("none"));
    let pages = match surface {
        Surface::Whole => dashboard::routes().merge(docs),
        Surface::StateOnly => Router::new(),
    };
    let app = routes
        .route_layer(known_parameters)
        .route_layer(axum::middleware::map_response_with_state(service.clone(), notice_full_disk))
        .merge(pages)
        .fallback(unknown_route)
        .method_not_allowed_fallback(wrong_method);
    with_middleware(app.with_state(service), access)
}

async fn notice_full_disk(State(service): State<Service>, response: Response) -> Response {
    if response.status() == codes::DISK_FULL.status {
        service.note_disk_full();
    }
    response
}

async fn unknown_route() -> Error {
    Error::new(
        codes::UNKNOWN_ROUTE,
        "there is no such route: /docs lists them, and an id in a path is percent-encoded",
    )
}

async fn wrong_method(method: Method, uri: Uri) -> Error {
    Error::new(
        codes::METHOD_NOT_ALLOWED,
        format!("{} does not take {method}: the Allow header says what it takes", uri.path()),
    )
}
