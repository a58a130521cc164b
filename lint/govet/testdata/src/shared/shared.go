package shared

const Users = "select id from users"
