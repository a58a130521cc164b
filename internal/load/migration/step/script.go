package step

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// A Role says when a migration tool runs a script.
type Role uint8

// The roles, of which the last three are in the order in which they run.
const (
	Plain      Role = iota // no tool runs it, so it can run at any time
	Baseline               // stands beside folders of versions, which build on it
	Versioned              // runs once
	Repeatable             // runs again whenever it changes
)

// A Script is the place of a file among migrations.
type Script struct {
	Role Role
	// Chain is the same for scripts that are known to run in the order of [Script.Compare].
	Chain string
	// Owner is the folder of the application that the migration belongs to.
	Owner string

	order string
}

// Compare orders two scripts of one chain.
func (s Script) Compare(other Script) int {
	if s.Role != other.Role {
		return int(s.Role) - int(other.Role)
	}
	return strings.Compare(s.order, other.order)
}

// conventions are the ways in which tools and teams mark migrations. A number alone
// is not one of them, since the steps of a nightly job are numbered too.
type conventions struct {
	flyway, toolName, header, rerun, sqitch   *regexp.Regexp
	folder, schemaFolder, unordered, callback *regexp.Regexp
	revision, downRevision, viewVersion       *regexp.Regexp
	numbered, release, sequence, outOfTurn    *regexp.Regexp
}

func newConventions() conventions {
	return conventions{
		flyway: regexp.MustCompile(`^([VUB]\d[\d._]*|R)__`),
		// golang-migrate and Postgrator; Diesel and Prisma; Rails and its followers; Drizzle; DbUp.
		toolName: regexp.MustCompile(`(?i)/\d[^/]*[._](up|down)\.\w+$|/\d+\.(un)?do\.[^/]*$|/\d[^/]*/(up|down|migration)\.\w+$|/(19|20)\d{10,}[_.-][^/]*$` +
			`|/drizzle/\d{4}_[^/]*$|/script0\d{3}[^/]*$`),
		// goose and sql-migrate, dbmate, Liquibase.
		header:   regexp.MustCompile(`(?im)^\s*--+\s*(\+(goose|migrate)\s+up|migrate:up|liquibase formatted sql)\b`),
		rerun:    regexp.MustCompile(`(?i)\brun(OnChange|Always):\s*"?true`),
		revision: regexp.MustCompile(`(?m)^revision\b[^=\n]*=\s*["']([^"']+)`),
		// The first revision has None. One that merges two is taken to follow the first of them.
		downRevision: regexp.MustCompile(`(?m)^down_revision\b[^=\n]*=[\s(]*(?:["']([^"']+))?`),
		viewVersion:  regexp.MustCompile(`^((?:.*/)?db/(?:views|functions|triggers)/[^/]+)_v\d+\.sql$`),
		sqitch:       regexp.MustCompile(`(?m)^-- Deploy [\w.-]+:\S+`),

		folder: regexp.MustCompile(`(?i)^((.*[_.-])?migrations|.*(?-i:Migrations)|migration|migrate|changelogs?|changesets|evolutions|upgrades?` +
			`|migra(ciones|[cç][oõ]es|zioni|tionen|ties|cje)|миграции)$`),
		unordered: regexp.MustCompile(`(?i)/(data|db|schema)?[_-]?migrations(/|\.\w+$)`),
		// Flyway runs these around every migration.
		callback:     regexp.MustCompile(`^(before|after)[A-Z]`),
		schemaFolder: regexp.MustCompile(`(?i)^(db|database|schema|updates|patches)$`),
		numbered:     regexp.MustCompile(`(?i)^((v|version|release|migration)?|(upgrade|update|patch)[_-]?\d+\.)[_-]?\d`),
		release:      regexp.MustCompile(`(?i)^(v|version|release)?[_-]?\d+([._]\d+)+$`),
		// A date that ends in its year does not sort, and a rollback is not run after the rest.
		outOfTurn: regexp.MustCompile(`(?i)^\d\d?[._-]\d\d?[._-]\d{4}|rollback|revert|undo`),
		sequence:  regexp.MustCompile(`(?i)^(v|upgrade|update|patch)?[_-]?\d+([._-]\d+)*`),
	}
}

// Scripts finds the migrations among files, which are given as texts by path.
// The result leaves out plain scripts.
func (r Reader) Scripts(files map[string]string) map[string]Script {
	scripts, holdsReleases := map[string]Script{}, map[string]bool{}
	for name, text := range files {
		if s := r.script(name, text); s.Role != Plain {
			scripts[name] = s
			if dir := path.Dir(name); r.release.MatchString(path.Base(dir)) && path.Dir(dir) == s.Chain {
				holdsReleases[s.Chain] = true
			}
		}
	}
	r.orderRevisions(files, scripts)
	r.addOldViews(files, scripts)
	for name := range files {
		if dir := path.Dir(name); scripts[name].Role == Plain && holdsReleases[dir] {
			scripts[name] = Script{Role: Baseline, Chain: dir, Owner: r.owner(dir), order: SortKey(name)}
		}
	}
	return scripts
}

// Number returns a key that orders the numbered scripts of a folder, or "" for a script with no number.
func (r Reader) Number(name string) string {
	if name = path.Base(name); r.outOfTurn.MatchString(name) {
		return ""
	}
	return SortKey(r.sequence.FindString(name))
}

func (c conventions) script(name, text string) Script {
	const headerSize = 2000 // room for a licence above the tool's comment
	head, base := text[:min(len(text), headerSize)], path.Base(name)
	folders := strings.Split(path.Dir(name), "/")
	// Folders that are named for a version only divide one chain.
	chain := path.Join(".", path.Join(c.withoutVersions(folders)...))
	s := Script{Role: Versioned, Chain: chain, Owner: c.owner(chain), order: SortKey(name)}
	switch deploy := slices.Index(folders, "deploy"); {
	case c.flyway.MatchString(base):
		// Flyway goes by the file's name alone, and teams keep its two kinds side by side.
		if last := strings.ToLower(path.Base(chain)); c.folder.MatchString(last) || last == "versioned" || strings.HasPrefix(last, "repeatable") {
			s.Chain, s.Owner = path.Dir(chain), c.owner(path.Dir(chain))
		}
		if s.order = SortKey(base); base[0] == 'R' {
			s.Role = Repeatable
		}
	case deploy >= 0 && (strings.Contains(base, "@") || c.sqitch.MatchString(head)):
		// Only Sqitch's plan orders its changes, but change@tag.sql is an earlier form of change.sql.
		change, tag, reworked := strings.Cut(strings.TrimSuffix(base, path.Ext(base)), "@")
		s.Chain, s.Owner, s.order = path.Join(path.Dir(name), change), path.Join(".", path.Join(folders[:deploy]...)), "latest"
		if reworked {
			s.order = "@" + SortKey(tag)
		}
	case path.Ext(base) == ".py" && strings.Contains(text, "\ndown_revision"):
		s.Chain = name // until orderRevisions finds its place
	case c.header.MatchString(head):
		if c.rerun.MatchString(text) {
			s.Role = Repeatable
		}
	case c.toolName.MatchString("/"+name) || c.filedByVersion(folders, base):
	case c.unordered.MatchString("/"+name) && !c.callback.MatchString(base):
		s.Chain = name // a program or a changelog gives the order
	default:
		return Script{}
	}
	return s
}

// withoutVersions leaves out the last folder if it is numbered, and any that is named for
// a release or is numbered below a folder of migrations.
func (c conventions) withoutVersions(folders []string) (kept []string) {
	below := false
	for i, folder := range folders {
		if !c.release.MatchString(folder) && (!c.numbered.MatchString(folder) || !below && i < len(folders)-1) {
			kept = append(kept, folder)
		}
		below = below || c.folder.MatchString(folder)
	}
	return kept
}

// filedByVersion reports whether a file has a version below a folder of migrations,
// or is in a folder such as db/1.2, or is like db/postgres/1.2/1.2.sql.
func (c conventions) filedByVersion(folders []string, base string) bool {
	if i := slices.IndexFunc(folders, c.folder.MatchString); i >= 0 {
		return c.numbered.MatchString(base) || slices.ContainsFunc(folders[i+1:], c.numbered.MatchString)
	}
	last := len(folders) - 1
	if last < 1 || !c.release.MatchString(folders[last]) {
		return false
	}
	return c.schemaFolder.MatchString(folders[last-1]) || strings.HasPrefix(base, folders[last]) && slices.ContainsFunc(folders, c.schemaFolder.MatchString)
}

// owner returns the folder that holds a chain's folder of migrations, or else the chain's own.
func (c conventions) owner(chain string) string {
	folders := strings.Split(chain, "/")
	for i, folder := range slices.Backward(folders) {
		if c.folder.MatchString(folder) && (i == 0 || !c.folder.MatchString(folders[i-1])) {
			return path.Join(".", path.Join(folders[:i]...))
		}
	}
	return chain
}
