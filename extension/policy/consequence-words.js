// The words by which controls say what they do: English, Chinese, Japanese, Korean, Spanish, Portuguese, French,
// German, Italian, Dutch and Russian. A `*` stands for any ending.

/**
 * Matches any of the phrases as whole words. Scripts that use no spaces match anywhere.
 * @param {string} list Separated by commas.
 */
function anyOf(list) {
  const phrases = list.split(/,\s+/).map((phrase) => phrase.trim().replaceAll('*', '\\p{L}*'));
  const isUnspaced = (/** @type {string} */ phrase) =>
    /[\p{sc=Han}\p{sc=Katakana}\p{sc=Hiragana}\p{sc=Hangul}]/u.test(phrase);
  const [loose, whole] = [true, false].map((wanted) => phrases.filter((each) => isUnspaced(each) === wanted).join('|'));
  return new RegExp(`(?<![a-zà-ÿа-я])(?:${whole})(?![a-zà-ÿа-я])${loose && `|${loose}`}`, 'u');
}

/** In the order in which they are tried: "Delete account" deletes, and "Send payment" pays. */
export const DEEDS = {
  delete:
    anyOf(`delete, remove, erase, destroy, discard, trash, purge, wipe, drop, truncate, empty, uninstall, terminate,
    clear (\\p{L}+ )?(all|history|data|\\p{L}*list|logs?), move to (bin|junk|spam), 🗑, 删除, 刪除, 移除, 清空, 清除(所有|全部|历史|数据), 销毁, 丢弃, 抹掉, 卸载, 解散, 移[至到入](回收站|垃圾),
    削除, 消去, 破棄, 空にする, 삭제, 제거, 비우기, eliminar, elimina, borrar, suprimir, quitar, vaciar, descartar, excluir,
    apagar, remover, esvaziar, supprimer, effacer, retirer, vider, löschen, entfernen, leeren, verwerfen, rimuovi,
    cancella, svuota, verwijder*, удалить, стереть, очистить`),
  pay: anyOf(`pay, buy, purchase, (place|confirm|complete|submit) (\\p{L}+ )?(order|booking|payment|bid), order now,
    book( now)?$, reserve, donate, subscribe, upgrade, renew, refund, withdraw, transfer, top up, charge, sell,
    (send|make) (a )?(money|payment), start (\\p{L}+ )?(trial|subscription), 支付, 付款, 购买, 購買, 下单, 下單, 提交订单, 确认订单,
    确认收货, 充值, 转账, 轉帳, 提现, 退款, 续费, 捐赠, 打赏, 买入, 卖出, 立即(预订|开通|抢购), 購入, 支払う, 注文を確定, 注文する, 送金, 振込,
    결제, 구매, 주문하기, 송금, pagar, comprar, (realizar|confirmar|finalizar) (el )?(pedido|compra), transferir, donar, payer,
    acheter, commander, passer (la )?commande, bezahlen, zahlen, kaufen, bestellen, buchen, überweisen, spenden, paga,
    acquista, betalen, kopen, оплатить, купить, заказать, оформить заказ`),
  account: anyOf(`(change|reset|update|set|save) (\\p{L}+ )?(password|e-?mail|username|profile|account|owner*|role),
    (close|create|deactivate|link|unlink) (\\p{L}+ )?account, (sign|log) ?(out|off|up), register, deactivate, revoke, authori[sz]e,
    grant, (allow|give) access, (re)?generate (\\p{L}+ )?(token|key|secret), regenerate, enroll, unsubscribe, suspend, ban, block,
    (add|create) (\\p{L}+ ){0,2}(key|token|member|collaborator|e-?mail), (en|dis)able (two|2fa|mfa), transfer ownership, leave,
    cancel (\\p{L}+ )?(subscription|plan|membership|order|booking|account), (修改|更改|重置|更新|设置|变更)(密码|密碼|邮箱|手机|账[号户]),
    注销, 註銷, 退出登录, 登出, ^退出$, 注册, 授权, 撤销授权, 吊销, 解绑, 绑定, 停用, 封禁, 退订, 取消(订阅|订单), 生成令牌, 转让, 转移, パスワード[をの]?(変更|更新),
    退会, 解約, ログアウト, サインアウト, 비밀번호 변경, 탈퇴, 로그아웃, (cambiar|actualizar|alterar) (la |a )?(contraseña|senha), cerrar sesión,
    revocar, autorizar, darse de baja, (changer|modifier) (le |de )?mot de passe, (se )?déconne*, révoquer, autoriser, résilier,
    passwort (ändern|aktualisieren), abmelden, widerrufen, kündigen, registrieren, disconnetti, (сменить|изменить) пароль, выйти, выход`),
  send: anyOf(`send, resend, submit, invite, report (abuse|spam), sign (and|document|contract), apply now, approve, reject,
    发送, 發送, 傳送, 寄出, 提交, 送出, 邀请, 举报, 批准, 驳回, 送信, 提出, 招待, 承認, 보내기, 전송, 제출, enviar, envía, invitar, convidar,
    aprobar, envoyer, soumettre, inviter, approuver, senden, absenden, abschicken, einreichen, einladen, genehmigen, invia,
    verzenden, verstuur*, отправить, пригласить`),
  publish:
    anyOf(`publish, unpublish, post, repost, tweet, retweet, deploy, go live, merge, commit, make (public|private|visible), upload,
    发布, 發布, 發佈, 发表, 發表, 发帖, 部署, 合并(?!请求), 设为(公开|私有), 上线, 上传, 投稿, 公開する, デプロイ, マージ, コミット, 게시, 배포, publicar, desplegar,
    fusionar, implantar, publier, déployer, fusionner, veröffentlichen, posten, zusammenführen, pubblica, publiceren,
    опубликовать, развернуть`),
};

/** They send what was written beside them, and otherwise only open a place to write. */
export const ANSWERS =
  anyOf(`comment, reply, answer, share, review, 评论, 回复, 回覆, 留言, 分享, コメント, 返信, 댓글, 답글, comentar,
  responder, commenter, répondre, kommentieren, antworten, commenta, rispondi, комментировать, ответить`);

/** They agree to whatever their form or dialog is about. */
export const AGREES =
  anyOf(`ok, okay, yes, confirm, continue, proceed, save, update, apply, accept, agree, done, finish, create, add,
  go, i understand, 确定, 確定, 确认, 確認, ^是, ^好, 继续, 保存, 儲存, 更新, 应用, 同意, 完成, 创建, 添加, はい, 作成, 확인, ^예$, 저장, sí, sim,
  aceptar, confirmar, continuar, guardar, salvar, actualizar, oui, confirmer, valider, continuer, enregistrer, ja,
  bestätigen, weiter, speichern, aktualisieren, übernehmen, conferma, salva, opslaan, да, подтвердить, сохранить, продолжить`);

/** With these, the word for a deed only speaks of it, or means something slight. */
export const NO_DEED =
  anyOf(`^don.t, ^do not, ^undo, ^show, ^hide, ^view, ^preview, ^how, ^learn, ^edit, ^search, ^sort, ^filter,
  (remove|clear) (all )?(filter*|format*|search$), from (cart|bag|basket), drop (down|files?), (to|and) upload,
  (purchase|commit|transfer) history, leave (a )?(comment|review|reply), ^不, ^暂不, ^查看, ^显示, ^搜索, ^已, ^待,
  (支付|付款|购买|发送|提交|发布|退款|转账)(记录|历史|方式|列表), 此处上传, 済み`);

/** They hand a form in without changing anything. */
export const HARMLESS =
  anyOf(`^cancel, ^close, ^no, ^not now, ^keep, ^back, ^go back, ^dismiss, ^skip, ^next, ^previous, preview, search,
  filters?, ^find, ^refresh, ^copy, ^download, ^export, ^help, (sign|log) ?in, draft, add to (cart|bag|basket), ^取消, ^关闭, ^否$, ^返回,
  下一, 上一, 预览, 預覽, 搜索, 搜尋, 查询, 筛选, 过滤, 排序, ^复制, ^下载, ^导出, ^编辑, ^登[录入], 草稿, 购物车, キャンセル, 閉じる, いいえ, プレビュー,
  検索, 表示, ログイン, 下書き, ^취소, 닫기, 검색, 미리 ?보기, 로그인, ^cancelar, ^cerrar, ^não, buscar, pesquisar, vista previa, iniciar sesión,
  borrador, ^annuler, ^fermer, ^non, rechercher, aperçu, ^connexion, se connecter, brouillon, ^abbrechen, ^schließen, ^nein, suchen?,
  vorschau, (an)?zeigen, exportieren, exporter, exportar, エクスポート, anmelden, entwurf, ^annulla, cerca, ^отмена, ^закрыть, ^нет, поиск, найти, войти`);

/** A dialog's way of saying that there is no way back. */
export const FINAL =
  anyOf(`cannot be undone, can.t be undone, irreversibl*, permanent*, deleted, deleting, deletion, removed, removing,
  无法(撤销|恢复), 不可(撤销|恢复|逆), 永久, 元に戻せ, 되돌릴 수 없, no se puede deshacer, irréversible, définitivement, suppression,
  nicht rückgängig, unwiderruflich, gelöscht, необратим*`);

/** In an address or a heading: the form is about an account, or about money. */
export const ACCOUNT =
  anyOf(`accounts?, profile, security, password, users?, preferences, prefs, identit*, permissions?, sign ?up,
  tokens?, credentials?, rights, roles?, acl, groups?, members?, 用户, 权限,
  账[号户], 帐[号户], 个人(资料|信息), 密码, 安全, アカウント, 계정, cuenta, conta, compte, konto, аккаунт`);
export const MONEY = anyOf(
  `checkout, payment, billing, pay, 支付, 付款, 结算, 決済, 결제, pago, paiement, zahlung, оплата`,
);

/** What authors call the icons and handlers of such controls. They write these in English everywhere. */
export const ICONS = {
  delete: anyOf('trash*, delete*, destroy, bin, remove, purge, truncate'),
  pay: anyOf('pay, buy, purchase'),
  account: anyOf('log ?out, sign ?out, revoke'),
  send: anyOf('send, paper ?(plane|airplane)'),
  publish: anyOf('publish, deploy'),
};
