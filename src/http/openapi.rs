//! The OpenAPI document, made from the router. It also decides which query parameters a route takes.

use std::collections::HashMap;
use std::iter::repeat;
use std::sync::Arc;

use axum::extract::{MatchedPath, Request, State};
use axum::http::Method;
use axum::middleware::Next;
use axum::response::Response;
use utoipa::OpenApi as _;
use utoipa::openapi::path::{Operation, ParameterIn};
use utoipa::openapi::security::{HttpAuthScheme, HttpBuilder, SecurityRequirement, SecurityScheme};
use utoipa::openapi::{
    Array, Content, ObjectBuilder, OpenApi, PathItem, Ref, RefOr, ResponseBuilder, Schema, Type,
};

use super::access::scopes::needed;
use super::examples::{MAIN_JOB, prefill};
use super::problem::{PROBLEM_JSON, Problem};
use crate::runtime::{Error, Result, codes};

const KEY: &str = "key";

/// It comes after an operation's own tag, by which generated clients name their modules.
const FIRST_TAG: &str = "start here";

const KEY_DESCRIPTION: &str = "From `newsecho keys create`. Each operation names the least scope that it needs, of \
    public, read, write and admin. A server on loopback needs no key until the first one is made.";

#[derive(utoipa::OpenApi)]
#[openapi(
    info(
        title = "newsecho",
        description = "How a news article echoes on social media, with or without a link."
    ),
    tags(
        (name = "start here", description = "Register an article, upload tweets, score texts, and read the count. Each example works as it is."),
        (name = "articles"), (name = "tweets"), (name = "scores"), (name = "popularity"), (name = "stories"), (name = "topics"), (name = "trends"),
        (name = "verification"), (name = "labels"), (name = "matchers"), (name = "embed"), (name = "alerts"), (name = "sources"),
        (name = "classifiers"), (name = "uploads"), (name = "state"),
    ),
    components(schemas(Problem))
)]
struct Base;

pub fn document(routes: OpenApi) -> OpenApi {
    let mut document = Base::openapi().merge_from(routes);
    let bearer = HttpBuilder::new().scheme(HttpAuthScheme::Bearer).description(Some(KEY_DESCRIPTION));
    let components = document.components.get_or_insert_default();
    components.add_security_scheme(KEY, SecurityScheme::Http(bearer.build()));
    components.schemas.iter_mut().for_each(|(name, schema)| refer_to_items(name, schema));
    document.paths.paths.sort_by_cached_key(|route, _| {
        (MAIN_JOB.iter().position(|(_, path)| path == route).unwrap_or(MAIN_JOB.len()), route.clone())
    });
    let paths = document.paths.paths.iter_mut();
    for (route, (method, operation)) in paths.flat_map(|(route, path)| repeat(route).zip(operations(path))) {
        let needed = needed(&method, route).map(|scope| SecurityRequirement::new(KEY, [scope.to_string()]));
        operation.security = Some(Vec::from_iter(needed));
        prefill(&method, route, operation);
        if MAIN_JOB.iter().any(|(verb, path)| *verb == method && path == route) {
            operation.tags.get_or_insert_default().push(FIRST_TAG.into());
        }
        let problem = Content::new(Some(Ref::from_schema_name("Problem")));
        let failure = ResponseBuilder::new()
            .description("A problem, with a stable `code`")
            .content(PROBLEM_JSON, problem);
        operation.responses.responses.insert("default".into(), failure.into());
        let is_list = query_parameters(operation).iter().any(|name| name == "cursor");
        if let Some(RefOr::T(page)) = operation.responses.responses.get_mut("200").filter(|_| is_list) {
            for whole_list in ["text/csv", "application/x-ndjson"] {
                let text = Content::new(Some(ObjectBuilder::new().schema_type(Type::String)));
                page.content.insert(whole_list.into(), text.into());
            }
        }
    }
    document
}

/// utoipa copies a type into `List_Topic` and `Batch_Tweet`, and a generated client would have two classes for it.
fn refer_to_items(name: &str, schema: &mut RefOr<Schema>) {
    if let (Some((_, item)), RefOr::T(Schema::Object(list))) = (name.split_once('_'), schema) {
        list.properties.insert("items".into(), Array::new(Ref::from_schema_name(item)).into());
    }
}

fn operations(path: &mut PathItem) -> impl Iterator<Item = (Method, &mut Operation)> {
    let PathItem { get, post, put, patch, delete, .. } = path;
    let all = [
        (Method::GET, get),
        (Method::POST, post),
        (Method::PUT, put),
        (Method::PATCH, patch),
        (Method::DELETE, delete),
    ];
    all.into_iter().filter_map(|(method, operation)| Some((method, operation.as_mut()?)))
}

fn query_parameters(operation: &Operation) -> Vec<String> {
    let parameters = operation.parameters.iter().flatten();
    let name = |parameter: &RefOr<_>| match parameter {
        RefOr::T(utoipa::openapi::path::Parameter { name, parameter_in: ParameterIn::Query, .. }) => {
            Some(name.clone())
        }
        _ => None,
    };
    parameters.filter_map(name).collect()
}

/// By route, then by method.
#[derive(Clone)]
pub struct Parameters(Arc<HashMap<String, HashMap<Method, Vec<String>>>>);

impl Parameters {
    pub fn of(document: &OpenApi) -> Self {
        let by_method = |mut path: PathItem| {
            operations(&mut path).map(|(method, operation)| (method, query_parameters(operation))).collect()
        };
        Self(Arc::new(
            document
                .paths
                .paths
                .iter()
                .map(|(route, path)| (route.clone(), by_method(path.clone())))
                .collect(),
        ))
    }
}

/// A misspelt filter that is ignored gives a wrong answer that looks right.
pub async fn refuse_unknown_parameters(
    State(parameters): State<Parameters>,
    route: MatchedPath,
    request: Request,
    next: Next,
) -> Result<Response> {
    if let Some(query) = request.uri().query()
        && let Some(known) =
            parameters.0.get(route.as_str()).and_then(|methods| methods.get(request.method()))
        && let Some((name, _)) = url::form_urlencoded::parse(query.as_bytes())
            .find(|(name, _)| !known.iter().any(|known| known == name))
    {
        let takes = if known.is_empty() { "none".into() } else { format!("`{}`", known.join("`, `")) };
        return Err(Error::new(
            codes::UNKNOWN_PARAMETER,
            format!("unknown parameter `{name}`: this route takes {takes}"),
        ));
    }
    Ok(next.run(request).await)
}
