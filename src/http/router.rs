//! Putting the features' routes behind what all requests share.

use std::sync::Arc;

use axum::Router;
use axum::http::{Method, Uri};
use utoipa::openapi::OpenApi;
use utoipa_axum::router::OpenApiRouter;
use utoipa_swagger_ui::{Config, SwaggerUi};

use super::access::Access;
use super::middleware::with_middleware;
use super::problem::unknown_route;
use super::{dashboard, openapi};
use crate::runtime::{Error, codes};

/// A feature's routes. Each handler takes the feature as its state.
pub type Routes<Feature> = OpenApiRouter<Arc<Feature>>;

/// `document` describes the whole API, of which `routes` may be a part. Without `pages` there is no dashboard or `/docs`.
pub fn router(routes: Router, document: OpenApi, pages: bool, access: Access) -> Router {
    let parameters = openapi::Parameters::of(&document);
    let mut router = routes
        .route_layer(axum::middleware::from_fn_with_state(parameters, openapi::refuse_unknown_parameters));
    if pages {
        // Swagger UI would otherwise send the document to a validator on the web.
        let docs = SwaggerUi::new("/docs")
            .url("/openapi.json", document)
            .config(Config::default().validator_url("none"));
        router = router.merge(dashboard::routes()).merge(docs);
    }
    with_middleware(
        router.fallback(async || unknown_route()).method_not_allowed_fallback(wrong_method),
        access,
    )
}

async fn wrong_method(method: Method, uri: Uri) -> Error {
    Error::new(
        codes::METHOD_NOT_ALLOWED,
        format!("{} does not take {method}: the Allow header says what it takes", uri.path()),
    )
}
