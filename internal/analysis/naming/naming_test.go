//nolint:misspell // some of the words are not English
package naming

import (
	"strings"
	"testing"

	"github.com/tombcheck/tombcheck/lint/facts"
)

func TestMarkerNames(t *testing.T) {
	type reading struct {
		sense                 Sense
		plain, time, inverted bool
	}
	for want, columns := range map[reading]string{
		{sense: Deleted, plain: true}: `deleted isdeleted is_deleted_c etl_is_deleted xisdeleted delete_ind del_flag is_del del_yn is_void void_flag delete_sign deletedflag voided
			gelöscht ist_geloescht supprimé eliminado verwijderd poistettu d_e_l_e_t_ loekz 是否删除 削除フラグ 삭제여부 silindimi flaghapus zqu__deleted__c`,
		{sense: Deleted, plain: true, time: true}:     "deleted_at datedeleted deletedatutc poster_deleted_on fecha_eliminacion loeschdatum delete_dt",
		{sense: Deleted, plain: true, inverted: true}: "not_deleted is_not_deleted undeleted",
		{sense: Deleted}:                 "removed del void cancellato dr",
		{sense: Deleted, time: true}:     "data_exclusao date_suppression fecha_baja removed_at",
		{sense: Withdrawn}:               "archived isinactive is_cancelled storniert deactivat history_flag",
		{sense: Withdrawn, time: true}:   "deactiv_date retirement_date",
		{sense: Active, inverted: true}:  "is_active active_ind activo st_ativo is_valid gyldig_flagg",
		{sense: Version, inverted: true}: "is_current is_current_stage current_flag islatest is_most_recent_record cur crnt_ind crnt_f scd_current dss_current_flag",
		{sense: Version, time: true}:     "valid_to effective_end_date gueltig_bis end_effective_dt_tm load_end_date valid_till spriden_change_ind",
		{sense: RecordState}:             "record_status_cd docstatus eff_status statecode",
		{}: `deleted_by deletedby deleted_by_id deletion_reason motivo_exclusao posters_deleted num_deleted can_delete is_deletable
			model delta delivery_date is_delivered is_delta fecha_del_pago current_balance current_status latest_state active_users concurrent avoid days_until_deleted status
			curr_amount currency history cancer_screening valid`,
	} {
		for column := range strings.FieldsSeq(columns) {
			var got reading
			if name, ok := Marker(column); ok {
				got = reading{name.Sense, name.Plain, name.Time, name.Inverted}
			}
			if got != want {
				t.Errorf("%s: got %+v, want %+v", column, got, want)
			}
		}
	}
}

func TestWhatAMarkerIsAbout(t *testing.T) {
	for column, want := range map[string]bool{"is_deleted": true, "company_is_deleted": true, "is_invoice_deleted": false} {
		if name, _ := Marker(column); name.IsAbout(&facts.Relation{Name: "crm.companies"}) != want {
			t.Errorf("%s: want %t", column, want)
		}
	}
}

func TestStates(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"status", "DELETED"}: true, {"workflow_state", "deleted"}: true, {"post_status", "trash"}: true, {"estado", "Anulado"}: true,
		{"status", "delivered"}: false, {"status", "not deleted"}: false, {"action", "deleted"}: false, {"state", "Delaware"}: false,
	} {
		if _, got := State(pair[0], pair[1]); got != want {
			t.Errorf("%v: want %t", pair, want)
		}
	}
}

func TestKeys(t *testing.T) {
	for _, c := range []struct{ table, columns, declared, key string }{
		{"companies", "name company_id", "", "company_id"},
		{"addresses", "address_id", "", "address_id"},
		{"movies", "title movie_id", "", "movie_id"},
		{"campuses", "campus_id", "", "campus_id"},
		{"order_status", "status_id", "", "status_id"},
		{"src_loan", "memberid loanid", "", "loanid"},
		{"cliente", "id_cliente", "", "id_cliente"},
		{"project_users", "user_id project_user_id", "", "project_user_id"},
		{"project_users", "user_id id", "", "id"},
		{"bookings", "trainer_id uuid", "", ""},
		{"bookings", "code trainer_id", "code", "code"},
	} {
		r := &facts.Relation{Name: c.table, Identifier: c.table, Key: strings.Fields(c.declared)}
		for name := range strings.FieldsSeq(c.columns) {
			r.Columns = append(r.Columns, &facts.Column{Name: name})
		}
		if got := Key(r); got != c.key {
			t.Errorf("%+v: got %q", c, got)
		}
		for _, column := range r.Columns {
			if IsKey(r, column.Name) != (column.Name == c.key) {
				t.Errorf("%+v: IsKey disagrees on %s", c, column.Name)
			}
		}
	}
}

func TestChangeTimes(t *testing.T) {
	for column, want := range map[string]bool{"updated_at": true, "lastmodifieddate": true, "systemmodstamp": true, "exchange_rate": false, "payload": false} {
		if IsChangeTime(column) != want {
			t.Errorf("%s: want %t", column, want)
		}
	}
}

func TestNameIsTheKeyOfFrappesTablesAlone(t *testing.T) {
	for _, c := range []struct {
		table, other string
		want         bool
	}{{"tabSales Invoice", "docstatus", true}, {"tablets", "price", false}, {"invoices", "docstatus", false}} {
		r := &facts.Relation{Name: c.table, Columns: []*facts.Column{{Name: "name"}, {Name: c.other}}}
		if got := IsKey(r, "name"); got != c.want {
			t.Errorf("%s: got %t", c.table, got)
		}
	}
}

func TestAHistorysOwnIDIsAVersionKey(t *testing.T) {
	history := &facts.Relation{Name: "receipt_history", Identifier: "receipt_history"}
	for column, want := range map[string]bool{"receipt_history_id": true, "receipt_id": false, "policy_history_id": false} {
		if got := IsVersionKey(history, column); got != want {
			t.Errorf("%s: got %t", column, got)
		}
	}
}
