"""The fake GitHub's GraphQL API, as gql sees it."""

import pytest
from gql import Client, GraphQLRequest
from gql.transport.exceptions import TransportQueryError
from gql.transport.requests import RequestsHTTPTransport

pytestmark = pytest.mark.graphql


@pytest.fixture
def ask(github):
    transport = RequestsHTTPTransport(github.graphql_url, headers={"Authorization": f"Bearer {github.token}"})
    return lambda query, **values: Client(transport=transport).execute(
        GraphQLRequest(query, variable_values=values)
    )


@pytest.fixture
def repository(ask):
    return lambda fields: ask(f'{{ repository(owner: "acme", name: "app") {{ {fields} }} }}')["repository"]


def test_a_bots_discussion_has_an_author_without_the_suffix(github, ask, repository):
    repo = repository("id discussionCategories(first: 1) { nodes { id } }")
    created = ask(
        "mutation($in: CreateDiscussionInput!) { createDiscussion(input: $in) { discussion { id } } }",
        **{
            "in": {
                "repositoryId": repo["id"],
                "categoryId": repo["discussionCategories"]["nodes"][0]["id"],
                "title": "T",
                "body": "B",
            }
        },
    )
    ask(
        "mutation($id: ID!) { "
        'addDiscussionComment(input: {discussionId: $id, body: "C"}) { comment { url } } }',
        id=created["createDiscussion"]["discussion"]["id"],
    )
    assert repository(
        "discussion(number: 1) { author { __typename login } comments(last: 5) { nodes { body } } }"
    ) == {
        "discussion": {
            "author": {"__typename": "Bot", "login": "github-actions"},
            "comments": {"nodes": [{"body": "C"}]},
        }
    }
    assert len(github.writes) == 2


def test_discussions_come_in_pages_newest_first(github, repository):
    for title in "abc":
        github.add_discussion(title, "Body")
    first = repository("discussions(first: 2) { nodes { title } pageInfo { endCursor } }")["discussions"]
    cursor = first["pageInfo"]["endCursor"]
    rest = repository(
        f'discussions(first: 2, after: "{cursor}") {{ nodes {{ title }} pageInfo {{ hasNextPage }} }}'
    )
    assert first["nodes"] == [{"title": "c"}, {"title": "b"}]
    assert rest["discussions"] == {"nodes": [{"title": "a"}], "pageInfo": {"hasNextPage": False}}


def test_an_issue_tells_of_its_edit_and_its_original(github, repository, clock):
    clock.set("2026-01-01T00:00:00Z")
    github.add_issue("Original")
    github.add_issue("Again")
    github.edit_body(2, "More")
    github.close(2, duplicate_of=1)
    issue = repository("issue(number: 2) { lastEditedAt duplicateOf { number } }")["issue"]
    assert issue == {"lastEditedAt": "2026-01-01T00:00:00Z", "duplicateOf": {"number": 1}}


def test_an_unbounded_connection_and_a_misspelt_field_are_refused(github, repository):
    with pytest.raises(TransportQueryError, match="`first` or `last`"):
        repository("discussions { nodes { title } }")
    with pytest.raises(TransportQueryError, match="Cannot query field"):
        repository("discusions")
    assert len(github.take_violations()) == 1
