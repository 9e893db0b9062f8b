//! What exports call the fields of a post: ours, the APIs' when flattened, those of twarc-csv, twint,
//! snscrape, rtweet, academictwitteR, Hydrator, minet, TCAT, 4CAT and the vendors, and the Turkish words.

use crate::formats::names::NameTable;
use crate::formats::row::Field;

/// The first so many names of an id are Twitter's own.
pub const TWITTER_ID_NAMES: u8 = 5;

pub const NAMES: NameTable = &[
    (Field::Id, "idstr tweetid statusid tweetidstr twitterid postid id | uri messageid kimlik"),
    (
        Field::Text,
        "notetweettext extendedtweetfulltext fulltext text tweettext rawcontent tweet tweetcontent posttext content \
         metin icerik | body message mesaj gonderi post tweets renderedcontent description caption hitsentence openingtext",
    ),
    (
        Field::Author,
        "authorusername userscreenname screenname userusername username authorhandle userhandle handle author \
         twitterscreenname userposted fromusername fromuser user kullaniciadi kullanici yazar | account hesap authorname",
    ),
    (Field::AuthorId, "authorid useridstr userid fromuserid authordid userdid"),
    (
        Field::CreatedAt,
        "createdat tweetcreatedat datetime dateposted postedat postcreated unixtimestamp timestamp timestamputc timestampms created \
         createdutc date tweetdate postdate tweettime publishedat published tarih tarihsaat zaman",
    ),
    (Field::Clock, "time saat"),
    (
        Field::Urls,
        "urlsexpandedurl expandedurls expandedurl urls entitiesurls outlinks links externalurl finallink baglantilar linkler",
    ),
    (
        Field::RetweetOf,
        "retweetof referencedtweetsretweetedid retweetedstatusidstr retweetedstatusid retweetstatusid \
         retweetedtweetid retweetedid retweetid repostof",
    ),
    (
        Field::ReplyTo,
        "referencedtweetsrepliedtoid inreplytostatusidstr inreplytostatusid inreplytotweetid replytostatusid \
         inreplytoid totweetid replyto",
    ),
    (
        Field::QuoteOf,
        "quoteof referencedtweetsquotedid quotedstatusidstr quotedstatusid quotedtweetid quotedid \
         quotetweetid quoteid quoteurl quotedpost",
    ),
    (Field::Language, "language lang tweetlanguage dil"),
    (Field::Platform, "platform"),
    (Field::Permalink, "permalink tweeturl statusurl posturl tweetlink twitterurl"),
    (Field::Url, "url"),
    (Field::Link, "link baglanti"),
    (
        Field::Mentions,
        "mentions entitiesmentions entitiesusermentions mentionedusers mentionsscreenname taggedusers",
    ),
    (Field::Hashtags, "hashtags entitieshashtags etiketler"),
    (Field::Engagement, "engagement"),
    (
        Field::Likes,
        "likes engagementlikes publicmetricslikecount likecount likescount favoritecount favouritescount favorites begeni",
    ),
    (
        Field::Reposts,
        "reposts engagementreposts publicmetricsretweetcount retweetcount retweetscount repostcount reblogscount retweets shares",
    ),
    (Field::Replies, "replies engagementreplies publicmetricsreplycount replycount repliescount"),
    (Field::Quotes, "quotes engagementquotes publicmetricsquotecount quotecount"),
    (Field::Truncated, "truncated"),
    (Field::Restricted, "restricted protected userprotected authorprotected private"),
    (Field::Sensitive, "possiblysensitive sensitive"),
    (Field::Visibility, "visibility"),
    (Field::Edits, "edithistorytweetids edithistorypostids"),
    (Field::Conversation, "conversationid displaytextrange displaytextwidth retweetscreenname"),
    (Field::Twarc, "twarcversion twarcurl"),
    (Field::Rtweet, "urlstco"),
    (Field::CrowdTangle, "totalinteractions"),
    (Field::Meltwater, "ave"),
    (Field::SourceType, "sourcetweettype"),
    (Field::SourceId, "sourcetweetid"),
    (Field::SourceText, "sourcetweettext"),
    (Field::OnlyOfPosts, "subreddit sharecount numcomments"),
    (Field::OnlyOfArticles, "title headline articletitle webtitle baslik manset"),
    (Field::OnlyOfPrograms, "version dependencies devdependencies license scripts"),
];
