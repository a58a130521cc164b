//nolint:misspell // most of the words are not English
package naming

// markerWords lists the words of markers by meaning, and within that by language:
// English, Spanish, Portuguese, French, German, Italian, Dutch, the Nordic languages,
// Finnish, then others. They are written without accents, spaces or underscores.
var markerWords = []markerWord{
	// These say "deleted" and nothing else.
	{MarkerName{Sense: Deleted, Plain: true}, false, `
		deleted softdeleted softdelete harddeleted discarded voided tombstoned trashed delflag delflg delind
		eliminado eliminada borrado borrada
		deletado deletada apagado apagada
		supprime supprimee
		geloescht geloscht
		eliminato eliminata
		verwijderd
		slettet borttagen raderad
		poistettu
		usuniety usuniete smazano smazany torolve torolt kustutatud dzests istrinta silindi silinmis obrisan izbrisan izbrisano dihapus daxoa
		удален удалено udalen udaleno пометкаудаления pometkaudaleniya видалено изтрит διαγραμμενο محذوف מחוק 已删除 已刪除 削除済 削除済み 삭제됨`},
	// Nouns and verbs need a word such as "date" or "flag" beside them.
	{MarkerName{Sense: Deleted, Plain: true}, true, `
		delete deletion
		eliminacion delecao loesch losch loeschung eliminazione verwijder sletting poisto usuniecia silinme hapus удаления 删除 刪除 shanchu 削除 sakujo 삭제`},
	// These can also mean something else, such as an excluded patient or a tooth that is removed.
	{MarkerName{Sense: Deleted}, false, `
		removed destroyed erased purged expunged void del dlt dltd deltd delete tombstone trash trashbin enteredinerror
		excluido excluida removido removida efface effacee entfernt cancellato cancellata rimosso gewist fjernet mitatoity scbz sfsc`},
	{MarkerName{Sense: Deleted}, true, `
		removal remove discard destroy purge
		baja exclusao remocao suppression suppr effacement cancellazione canc`},
	// SAP; TOTVS; Dynamics; Moodle; Acumatica.
	{MarkerName{Sense: Deleted, Plain: true}, false, `
		loekz lvorm loevm xloek lkenz
		delet
		deletionstatecode
		deletioninprogress
		deleteddatabaserecord`},
	{MarkerName{Sense: Deleted, Plain: true, Flag: true}, false, "isdel delyn isvoid voidflag voidflg voidind"},
	// NULL on live rows: DevExpress XPO.
	{MarkerName{Sense: Deleted, Plain: true, Time: true}, false, "gcrecord"},

	{MarkerName{Sense: Withdrawn}, false, `
		archived retired obsolete cancelled canceled annulled inactive inactivated deactivated disabled hidden
		decommissioned deprecated invalidated withdrawn revoked suppressed rescinded reversed inactv deactivat
		anulado anulada archivado archivada cancelado cancelada inactivo inactiva obsoleto oculto
		arquivado arquivada inativo inativa desativado estornado
		annule annulee archivee inactif desactive
		storniert archiviert inaktiv deaktiviert
		annullato annullata archiviato disattivato
		geannuleerd gearchiveerd inactief vervallen
		arkivert arkiverad makulerad annulleret
		arkistoitu peruttu passivoitu
		anulowany zrusen iptal muko mukou 無効 作废 zuofei fksto`},
	{MarkerName{Sense: Withdrawn}, true, `
		archive cancel cancellation deactivation deactivate deactiv deact inactivation inact disable retire retirement obsolescence
		historical history
		anulacion cancelamento annulation archivage storno annullamento`},

	{MarkerName{Sense: Active, Inverted: true}, false, `
		active enabled actv
		activo activa vigente ativo ativa actif aktiv attivo attiva actief aktiivinen aktywny aktif`},
	{MarkerName{Sense: Active, Inverted: true}, true, "valid valido valida valide gueltig gultig geldig gyldig giltig"},

	{MarkerName{Sense: Version, Inverted: true}, false, `
		current latest mostrecent newest lastversion cur curr crnt
		atual courant aktuell corrente actueel huidig nykyinen viimeisin`},
	{MarkerName{Sense: Version}, false, "superseded"},
	// NULL on a row that is in use: OMOP's vocabularies.
	{MarkerName{Sense: Withdrawn, Time: true, Rows: "invalid rows"}, false, "invalidreason"},
	// NULL on the current row: Ellucian Banner's names.
	{MarkerName{Sense: Version, Time: true}, false, "spridenchange"},
	{MarkerName{Sense: Version, Time: true}, false, `
		validto validuntil validtill validthru validthrough validityto validityend validend effectiveto effectiveuntil effectiveend
		endeffective rowend recordend recend recordexpiry loadend versionend scdend sysend effend effto dwend dwhend edwend etlend rowexpiration rowexpiry
		validohasta vigentehasta vigenciahasta finvigencia fimvigencia finvalidite gueltigbis gultigbis finevalidita
		geldigtot eindgeldigheid einddatumtijdvakgeldigheid gyldigtil giltigtill`},
	{MarkerName{Sense: VersionStart, Time: true}, false, `
		validfrom validityfrom validitystart validstart effectivefrom effectivestart rowstart recordstart versionstart scdstart sysstart
		begeffective recstart effstart efffrom dwstart dwhstart edwstart etlstart roweffective
		validodesde vigenciadesde iniciovigencia debutvalidite gueltigab gueltigvon gultigab iniziovalidita
		geldigvan begingeldigheid gyldigfra giltigfran`},

	// The state of the record itself, as opposed to that of the order or the case in it.
	{MarkerName{Sense: RecordState}, false, `
		recordstatus statusrecord recstatus rowstatus recordstate rowstate docstatus effstatus statecode
		estadoregistro statusregistro situacaoregistro statutenregistrement satzstatus statorecord`},
}

// shortMarkers are whole names that can mean deleted, as dr does in Yonyou's ERP.
const shortMarkers list = "dr"

const (
	// timeWords and flagWords stand beside a marker's word, and show its type.
	timeWords list = `at on date dt dte dttm dtm time tm datetime timestamp stamp ts when
		fecha fec fch hora en data dh em le datum am zeit zeitpunkt il op tijdstip tijd dato tid pvm aika aikaleima tarihi
		дата 时间 時間 日期 日時 日 일시 일자`
	verbs     list = "is has was es esta est ist er ar"
	flagWords list = verbs + ` flag flg fl f ind indicator yn bool boolean bit mark marked sign status state st
		indicador indicateur top kz kennzeichen vlag aanduiding flagg sn mi kbn
		признак 是否 标志 标记 标识 標記 フラグ 区分 여부`
	// emptyWords change nothing.
	emptyWords list = `soft logical logically logico logica logique record row rec version src the as for in de di
		etl elt dw dwh edw dss scd ods cdc hvr sys system meta audit
		utc gmt local pt pst est cet ntz tz c b bis cd code registro raw`
	// unrelatedWords make a name one of a person, a reason, a number or a right.
	unrelatedWords list = `by id uid key reason comment note type name count cnt num number nb qty total sum amount amt rate pct percent days
		can allow allowed should may must will until request requested requests scheduled eligible pending
		por motivo usuario razon par motif von grund utente causale door reden av syy`
	deleteNouns list = "del delete deletion delflag delflg delind"
	liveWords   list = "active enabled current live valid"
	notWords    list = "not non no un never nao nicht niet"

	// operationWords name a column that holds the kind of a change.
	operationWords list = "operation oper cdcop changetype changeop dmltype optype"
	logWords       list = "cdc dml change"
	// stateWords name a column that holds one of several states.
	stateWords list = `status state stage workflow lifecycle sts stat
		estado estatus situacao statut etat zustand stato toestand tilstand tila durum`
)
