// Requests to the command that serves this page. A failure is an Error whose message is fit to show.

const GONE = "The review is not running. Start it again, and open the address that it prints. Saved grades are safe.";

export async function request(path, options) {
  let response;
  try {
    response = await fetch(path, options);
  } catch {
    throw new Error(GONE);
  }
  if (!response.ok) {
    throw Object.assign(new Error(await response.text()), { isOutdated: response.status === 409 });
  }
  return response;
}

export async function get(path, query = {}) {
  const stated = Object.entries(query).filter(([, value]) => value !== null && value !== "");
  return (await request(`${path}?${new URLSearchParams(stated)}`)).json();
}

export async function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  return (await request(path, { method: "POST", headers, body: JSON.stringify(body) })).json();
}
