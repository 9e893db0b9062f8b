//! One file for each resource.

mod alerts;
mod articles;
mod classifiers;
mod embed;
mod feeds;
mod fetches;
mod follows;
mod labelled_trends;
mod labels;
mod links;
mod matchers;
mod news;
mod outlets;
mod popularity;
mod scores;
mod short_links;
pub(super) mod state;
mod topics;
mod trends;
mod tweets;
mod uploads;
mod verification;

use utoipa_axum::router::OpenApiRouter;

use crate::service::Service;

type Routes = OpenApiRouter<Service>;

pub(super) fn all() -> Routes {
    Routes::new()
        .merge(articles::routes())
        .merge(outlets::routes())
        .merge(feeds::routes())
        .merge(tweets::routes())
        .merge(uploads::routes())
        .merge(short_links::routes())
        .merge(fetches::routes())
        .merge(scores::routes())
        .merge(popularity::routes())
        .merge(links::routes())
        .merge(embed::routes())
        .merge(alerts::routes())
        .merge(matchers::routes())
        .merge(labels::routes())
        .merge(topics::routes())
        .merge(trends::routes())
        .merge(labelled_trends::routes())
        .merge(follows::routes())
        .merge(verification::routes())
        .merge(classifiers::routes())
        .merge(news::routes())
        .merge(state::routes())
}
